# Finds ROCm, and sets amd_targets.
set(rocm_hints HINTS ENV ROCM_PATH PATHS /opt/rocm)
find_program(SHOAL_HIPCC hipcc ${rocm_hints} PATH_SUFFIXES bin REQUIRED)
find_path(SHOAL_HIP_INCLUDE_DIR hip/hip_runtime_api.h ${rocm_hints} PATH_SUFFIXES include REQUIRED)
find_library(SHOAL_HIP_LIBRARY amdhip64 ${rocm_hints} PATH_SUFFIXES lib REQUIRED)

# ROCm's installer does not always tell the loader where its libraries are.
cmake_path(GET SHOAL_HIP_LIBRARY PARENT_PATH rocm_libraries)
if(NOT rocm_libraries IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  list(APPEND CMAKE_INSTALL_RPATH ${rocm_libraries})
endif()

# Without a choice from the user, build for the cards in this machine, or with none for those that ROCm 5 knows.
include(${CMAKE_CURRENT_LIST_DIR}/find_cards.cmake)
find_amd_architectures(cards ${SHOAL_HIPCC})
if(cards)
  set(CMAKE_HIP_ARCHITECTURES ${cards} CACHE STRING "The AMD architectures to build for")
else()
  set(CMAKE_HIP_ARCHITECTURES gfx908 gfx90a gfx1030 CACHE STRING "The AMD architectures to build for")
endif()

# The library compares a card with these names, so `native` has to become real ones.
set(amd_targets ${CMAKE_HIP_ARCHITECTURES})
if("native" IN_LIST amd_targets)
  if(NOT cards)
    message(FATAL_ERROR "CMAKE_HIP_ARCHITECTURES has native, but no AMD card was found: name one, such as gfx90a")
  endif()
  list(REMOVE_ITEM amd_targets native)
  list(APPEND amd_targets ${cards})
  list(REMOVE_DUPLICATES amd_targets)
endif()
