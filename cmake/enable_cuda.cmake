# CMake wants a language enabled above every folder that links its objects.
find_package(CUDAToolkit 12 REQUIRED)

if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "nvcc")
endif()

# Without a choice from the user, build for the cards in this machine, or with none for each generation.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  include(${CMAKE_CURRENT_LIST_DIR}/find_cards.cmake)
  find_nvidia_architectures(cards ${CUDAToolkit_NVCC_EXECUTABLE})
  if(NOT cards)
    set(cards 75-real 80-real 90)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${cards} CACHE STRING "The NVIDIA architectures to build for")
endif()

enable_language(CUDA)
