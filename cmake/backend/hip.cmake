# CMake's own HIP language does not work with Debian's packages, so each unit has a command of its own.
list(TRANSFORM amd_targets PREPEND --offload-arch= OUTPUT_VARIABLE targets)
list(JOIN amd_targets " " architectures)
message(STATUS "shoalBLAS is built for the AMD architectures ${architectures}")

target_include_directories(shoal_common SYSTEM INTERFACE ${SHOAL_HIP_INCLUDE_DIR})
target_compile_definitions(shoal_common INTERFACE __HIP_PLATFORM_AMD__)
target_link_libraries(shoal_common INTERFACE ${SHOAL_HIP_LIBRARY})
target_sources(shoal_host PRIVATE backend/gpu/runtime.c backend/gpu/hip.c backend/gpu/amd_targets.c)
set_source_files_properties(backend/gpu/hip.c PROPERTIES COMPILE_DEFINITIONS
                                                         SHOAL_ARCHITECTURES="${architectures}")

list(TRANSFORM include_folders PREPEND -I OUTPUT_VARIABLE includes)
separate_arguments(user_flags UNIX_COMMAND "${CMAKE_HIP_FLAGS}")
set(kernel_objects "")
foreach(unit IN LISTS kernel_units)
  cmake_path(GET unit STEM name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd
            ${SHOAL_HIPCC} -x hip -std=c++17 -O3 -fPIC -fvisibility=hidden -D__HIP_PLATFORM_AMD__ ${targets}
            ${includes} ${user_flags} -MD -MF ${object}.d -c ${unit} -o ${object}
    DEPENDS ${unit}
    DEPFILE ${object}.d
    COMMENT "Building HIP object ${name}.o"
    VERBATIM)
  list(APPEND kernel_objects ${object})
endforeach()
# One target owns the commands, or the two libraries would race to run them.
add_custom_target(shoal_kernels DEPENDS ${kernel_objects})
