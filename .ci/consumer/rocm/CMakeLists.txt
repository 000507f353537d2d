# A project that was written for ROCm, and does not know of shoalBLAS.
cmake_minimum_required(VERSION 3.22)
project(rocm_consumer CXX)

find_package(hipblas 2 REQUIRED)
find_package(rocblas 4 REQUIRED)
find_package(rocsolver REQUIRED)

add_executable(factor factor.cpp)
target_link_libraries(factor PRIVATE roc::hipblas roc::rocblas roc::rocsolver)
