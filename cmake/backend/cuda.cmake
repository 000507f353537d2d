# Without a choice from the user, build for the cards in this machine, or with none for each generation.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards
                  ERROR_QUIET)
  string(REGEX MATCHALL "(^|\n)[0-9]+\\.[0-9]" cards "${cards}")
  list(TRANSFORM cards REPLACE "[.\n]" "")
  list(REMOVE_DUPLICATES cards)
  if(NOT cards)
    set(cards 75-real 80-real 90)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${cards} CACHE STRING "The NVIDIA architectures to build for")
endif()

if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "nvcc")
endif()
enable_language(CUDA)
list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
message(STATUS "shoalBLAS is built for the NVIDIA architectures ${architectures}")

target_link_libraries(shoal_common INTERFACE CUDA::cudart_static)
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
set(kernel_objects $<TARGET_OBJECTS:shoal_kernels>)
