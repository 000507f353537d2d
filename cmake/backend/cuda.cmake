list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
message(STATUS "shoalBLAS is built for the NVIDIA architectures ${architectures}")

target_link_libraries(shoal_common INTERFACE CUDA::cudart_static ${CMAKE_DL_LIBS})
target_sources(shoal_host PRIVATE backend/gpu/runtime.c backend/gpu/cuda.c)
set_source_files_properties(backend/gpu/cuda.c PROPERTIES COMPILE_DEFINITIONS
                                                          SHOAL_ARCHITECTURES="${architectures}")

function(add_kernels target)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE shoal_common)
  set_target_properties(${target} PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)
  # A kernel uses only some of the vocabulary, so "declared but never referenced" (177) says nothing.
  target_compile_options(${target} PRIVATE -Xfatbin=-compress-all --diag-suppress=177
                                           $<$<BOOL:${SHOAL_WERROR}>:--Werror=all-warnings>)
  # nvcc writes two launch stubs for each kernel, and the linker can then drop the one that is never named.
  target_compile_options(${target} PRIVATE -Xcompiler=-ffunction-sections)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(${target} PRIVATE --compress-mode=size)
  endif()
endfunction()

set(twin_units ${kernel_units})
list(FILTER twin_units INCLUDE REGEX "_twins\\.cu$")
list(REMOVE_ITEM kernel_units ${twin_units})
add_kernels(shoal_kernels ${kernel_units})
set(kernel_objects $<TARGET_OBJECTS:shoal_kernels>)

# The compact twins get no PTX, which would be a sixth of the library. A newer card runs without them.
if(twin_units)
  add_kernels(shoal_twins ${twin_units})
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+[af]?)(-virtual)?$" "\\1-real" OUTPUT_VARIABLE real)
  list(REMOVE_DUPLICATES real)
  set_target_properties(shoal_twins PROPERTIES CUDA_ARCHITECTURES "${real}")
  list(APPEND kernel_objects $<TARGET_OBJECTS:shoal_twins>)
endif()
