list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
message(STATUS "shoalBLAS is built for the NVIDIA architectures ${architectures}")

target_link_libraries(shoal_common INTERFACE CUDA::cudart_static ${CMAKE_DL_LIBS})
target_sources(shoal_host PRIVATE backend/gpu/runtime.c backend/gpu/cuda.c)
set_source_files_properties(backend/gpu/cuda.c PROPERTIES COMPILE_DEFINITIONS
                                                          SHOAL_ARCHITECTURES="${architectures}")

set_source_files_properties(${kernel_units} PROPERTIES LANGUAGE CUDA)
add_library(shoal_kernels OBJECT ${kernel_units})
target_link_libraries(shoal_kernels PRIVATE shoal_common)
set_target_properties(shoal_kernels PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)
# A kernel uses only some of the vocabulary, so "declared but never referenced" (177) says nothing.
target_compile_options(shoal_kernels PRIVATE -Xfatbin=-compress-all --diag-suppress=177
                                             $<$<BOOL:${SHOAL_WERROR}>:--Werror=all-warnings>)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(shoal_kernels PRIVATE --compress-mode=size)
endif()
set(kernel_objects $<TARGET_OBJECTS:shoal_kernels>)
