# A user's project, in C alone. It takes shoalBLAS from SHOAL_GIT_URL if that is given, else as installed.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

if(SHOAL_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(shoal GIT_REPOSITORY ${SHOAL_GIT_URL} GIT_TAG ${SHOAL_GIT_TAG})
  FetchContent_MakeAvailable(shoal)
else()
  find_package(shoal 1.0 REQUIRED)
endif()

add_executable(solve solve.c)
target_link_libraries(solve PRIVATE shoal::shoal)

# Programs written for the other libraries.
if(SAMPLES)
  enable_language(CXX)
  add_executable(rocblas ${SAMPLES}/rocblas_solve.cpp)
  add_executable(magma ${SAMPLES}/magma_vbatched.c)
  add_executable(cublas ${SAMPLES}/cublas_solve/main.c ${SAMPLES}/cublas_solve/solve.c)
  foreach(name rocblas magma cublas)
    target_link_libraries(${name} PRIVATE shoal::${name} m)
  endforeach()
endif()
