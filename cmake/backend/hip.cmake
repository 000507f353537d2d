# CMake's own HIP language does not work with Debian's packages, so each unit has a command of its own.
set(rocm_hints HINTS ENV ROCM_PATH PATHS /opt/rocm)
find_program(SHOAL_HIPCC hipcc ${rocm_hints} PATH_SUFFIXES bin REQUIRED)
find_path(SHOAL_HIP_INCLUDE_DIR hip/hip_runtime_api.h ${rocm_hints} PATH_SUFFIXES include REQUIRED)
find_library(SHOAL_HIP_LIBRARY amdhip64 ${rocm_hints} PATH_SUFFIXES lib REQUIRED)

# Without a choice from the user, build for the cards in this machine, or with none for those that ROCm 5 knows.
if(NOT DEFINED CMAKE_HIP_ARCHITECTURES)
  cmake_path(REPLACE_FILENAME SHOAL_HIPCC rocm_agent_enumerator OUTPUT_VARIABLE enumerator)
  execute_process(COMMAND ${enumerator} OUTPUT_VARIABLE cards ERROR_QUIET)
  string(REGEX MATCHALL "gfx[1-9][0-9a-f]+" cards "${cards}")
  list(REMOVE_DUPLICATES cards)
  if(NOT cards)
    set(cards gfx908 gfx90a gfx1030)
  endif()
  set(CMAKE_HIP_ARCHITECTURES ${cards} CACHE STRING "The AMD architectures to build for")
endif()
list(JOIN CMAKE_HIP_ARCHITECTURES " " architectures)
message(STATUS "shoalBLAS is built for the AMD architectures ${architectures}")

target_include_directories(shoal_common SYSTEM INTERFACE ${SHOAL_HIP_INCLUDE_DIR})
target_compile_definitions(shoal_common INTERFACE __HIP_PLATFORM_AMD__)
target_link_libraries(shoal_common INTERFACE ${SHOAL_HIP_LIBRARY})
target_sources(shoal_host PRIVATE backend/gpu/runtime.c backend/gpu/hip.c)
set_source_files_properties(backend/gpu/hip.c PROPERTIES COMPILE_DEFINITIONS
                                                         SHOAL_ARCHITECTURES="${architectures}")

list(TRANSFORM CMAKE_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE targets)
list(TRANSFORM include_folders PREPEND -I OUTPUT_VARIABLE includes)
separate_arguments(user_flags UNIX_COMMAND "${CMAKE_HIP_FLAGS}")
set(kernel_objects "")
foreach(unit IN LISTS kernel_units)
  cmake_path(GET unit STEM name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${SHOAL_HIPCC} -x hip -std=c++17 -O3 -fPIC -fvisibility=hidden -D__HIP_PLATFORM_AMD__ ${targets}
            ${includes} ${user_flags} -MD -MF ${object}.d -c ${unit} -o ${object}
    DEPENDS ${unit}
    DEPFILE ${object}.d
    COMMENT "Building HIP object ${name}.o"
    VERBATIM)
  list(APPEND kernel_objects ${object})
endforeach()
# One target owns the commands, or the two libraries would race to run them.
add_custom_target(shoal_kernels DEPENDS ${kernel_objects})
