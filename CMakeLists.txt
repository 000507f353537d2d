cmake_minimum_required(VERSION 3.22)
project(
  shoal
  VERSION 1.0.0
  DESCRIPTION "A BLAS for NVIDIA and AMD GPUs"
  LANGUAGES C CXX)

include(GNUInstallDirs)
include(cmake/settings.cmake)

add_subdirectory(library/src)

function(add_part folder)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endfunction()

if(SHOAL_BUILD_TESTS)
  enable_testing()
endif()
add_part(library/compat)
if(SHOAL_BUILD_CLIENTS)
  add_part(clients/bench)
  add_part(clients/tune)
  add_part(clients/samples)
endif()
if(SHOAL_BUILD_TESTS)
  add_part(clients/tests)
endif()

include(cmake/package.cmake)
