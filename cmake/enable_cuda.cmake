# CMake wants a language enabled above every folder that links its objects.
find_package(CUDAToolkit 12 REQUIRED)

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
