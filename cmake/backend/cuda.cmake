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
  # nvcc writes two launch stubs for each kernel. Neither ever runs, and the linker can drop one.
  target_compile_options(${target}
                         PRIVATE -Xcompiler=-ffunction-sections,-fno-exceptions,-fno-asynchronous-unwind-tables)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(${target} PRIVATE --compress-mode=size)
  endif()
endfunction()

# Takes the units whose names have that ending out of kernel_units, and compiles them for those architectures.
function(add_kernels_apart ending architectures)
  set(units ${kernel_units})
  list(FILTER units INCLUDE REGEX "_${ending}\\.cu$")
  if(units)
    list(REMOVE_ITEM kernel_units ${units})
    list(REMOVE_DUPLICATES architectures)
    add_kernels(shoal_${ending} ${units})
    set_target_properties(shoal_${ending} PROPERTIES CUDA_ARCHITECTURES "${architectures}")
    set(kernel_units ${kernel_units} PARENT_SCOPE)
    set(kernel_objects ${kernel_objects} $<TARGET_OBJECTS:shoal_${ending}> PARENT_SCOPE)
  endif()
endfunction()

set(kernel_objects $<TARGET_OBJECTS:shoal_kernels>)

# The compact twins get no PTX, which would be a sixth of the library. A newer card runs without them.
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+[af]?)(-virtual)?$" "\\1-real" OUTPUT_VARIABLE real)
add_kernels_apart(twins "${real}")
# The warp-specialized kernels run on sm_90a alone.
add_kernels_apart(warp_specialized 90a-real)
add_kernels(shoal_kernels ${kernel_units})
