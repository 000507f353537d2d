cmake_minimum_required(VERSION 3.22)
if(SKBUILD_PROJECT_NAME STREQUAL "shoalblas")
  include(cmake/wheel.cmake)
  require_compilers()
endif()
project(
  shoal
  VERSION 1.0.0
  DESCRIPTION "A BLAS for NVIDIA and AMD GPUs"
  LANGUAGES C CXX)

if(SKBUILD_PROJECT_NAME STREQUAL "shoalblas")
  choose_wheel_backend()
  require_system_packages()
endif()
include(GNUInstallDirs)
include(cmake/settings.cmake)
include(cmake/generate.cmake)

if(SHOAL_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(library/src)
add_subdirectory(library/compat)
if(SHOAL_BUILD_CLIENTS)
  add_subdirectory(clients/common)
  add_subdirectory(clients/bench)
  add_subdirectory(clients/tune)
  add_subdirectory(clients/samples)
  add_subdirectory(benchmarks)
endif()
if(SHOAL_BUILD_TESTS)
  add_subdirectory(clients/tests)
endif()

include(cmake/package.cmake)
if(SKBUILD_PROJECT_NAME STREQUAL "shoalblas")
  install_into_wheel()
endif()
