cmake_minimum_required(VERSION 3.22)
project(
  shoal
  VERSION 1.0.0
  DESCRIPTION "A BLAS for NVIDIA and AMD GPUs"
  LANGUAGES C CXX)

include(GNUInstallDirs)
include(cmake/settings.cmake)
include(cmake/generate.cmake)

if(SHOAL_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(library/src)
add_subdirectory(library/compat)
if(NOT SHOAL_BACKEND STREQUAL "hip")
  add_subdirectory(library/preload)
endif()
if(SHOAL_BUILD_CLIENTS)
  add_subdirectory(clients/common)
  add_subdirectory(clients/bench)
  add_subdirectory(clients/tune)
  if(TARGET shoal_preload)
    add_subdirectory(clients/run)
  endif()
  add_subdirectory(clients/samples)
  add_subdirectory(benchmarks)
endif()
if(SHOAL_BUILD_TESTS)
  add_subdirectory(clients/tests)
endif()

include(cmake/package.cmake)
