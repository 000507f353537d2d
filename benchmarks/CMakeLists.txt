add_executable(shoal-overheads overheads.c)
target_link_libraries(shoal-overheads PRIVATE shoal)

if(SHOAL_BACKEND STREQUAL "cuda")
  # It links no BLAS. The paths let dlopen find this build's libshoal and the toolkit's cuBLAS.
  file(GLOB referee_sources CONFIGURE_DEPENDS scoreboard/*.cpp scoreboard/*.cu)
  add_executable(shoal-referee ${referee_sources})
  target_link_libraries(shoal-referee PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  set_target_properties(shoal-referee PROPERTIES CUDA_STANDARD 17 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                                 BUILD_RPATH "$<TARGET_FILE_DIR:shoal>;${CUDAToolkit_LIBRARY_DIR}")
  # One unit at -O1 compiles in seconds, and adds next to nothing to a timed call.
  target_compile_options(shoal-referee PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
endif()
