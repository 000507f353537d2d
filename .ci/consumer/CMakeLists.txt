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
