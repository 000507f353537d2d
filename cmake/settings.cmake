# The options, and the flags that all of our targets share. Nothing here reaches a parent project.
include(CMakeDependentOption)

# For a test or a sample that needs someone else's program or library. CI sets the variable.
function(leave_out what tool)
  if(DEFINED ENV{SHOAL_REQUIRE_TOOLS})
    message(SEND_ERROR "${tool} was not found, and is needed for ${what}")
  else()
    message(STATUS "Leaving out ${what}, because ${tool} was not found")
  endif()
endfunction()

set(SHOAL_BACKEND "" CACHE STRING "Where the kernels run: cuda, hip or cpu")
set_property(CACHE SHOAL_BACKEND PROPERTY STRINGS cuda hip cpu)
if(NOT SHOAL_BACKEND MATCHES "^(cuda|hip|cpu)$")
  message(FATAL_ERROR "SHOAL_BACKEND is \"${SHOAL_BACKEND}\": pass -DSHOAL_BACKEND=cuda, hip or cpu")
endif()

option(SHOAL_BUILD_CLIENTS "Build shoal-bench, shoal-tune and the samples" ${PROJECT_IS_TOP_LEVEL})
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
if(CMOCKA_INCLUDE_DIR OR NOT SHOAL_BUILD_CLIENTS OR DEFINED SHOAL_BUILD_TESTS)
  cmake_dependent_option(SHOAL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} SHOAL_BUILD_CLIENTS OFF)
else()
  leave_out("the tests" cmocka)
endif()
option(SHOAL_WERROR "Treat warnings as errors" OFF)
set(SHOAL_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined or thread")
set(SHOAL_KERNELS ".*" CACHE STRING "A regular expression for the names of the kernels to compile")
if(NOT SHOAL_KERNELS STREQUAL ".*")
  message(NOTICE "SHOAL_KERNELS leaves kernels out, so this build is for checks and not for use")
endif()

if(NOT CMAKE_BUILD_TYPE)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
  else()
    add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-O2>)
  endif()
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
add_compile_definitions(_GNU_SOURCE)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;$<$<BOOL:${SHOAL_WERROR}>:-Werror>>")

if(SHOAL_SANITIZE)
  # At -O3, instrumented code takes about three times as long to compile, and draws false warnings from GCC.
  set(flags -fsanitize=${SHOAL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1
            $<$<CONFIG:Release>:-O1>)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  add_link_options(-fsanitize=${SHOAL_SANITIZE})
endif()

# The build tree and the installed tree both have bin/ and lib/, and both can be moved.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
endif()
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/${bin_to_lib})

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

if(SHOAL_BACKEND STREQUAL "cuda")
  include(${CMAKE_CURRENT_LIST_DIR}/enable_cuda.cmake)
elseif(SHOAL_BACKEND STREQUAL "hip")
  include(${CMAKE_CURRENT_LIST_DIR}/enable_hip.cmake)
endif()
