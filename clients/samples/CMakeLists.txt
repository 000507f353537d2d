# Each sample checks its own answer, so each is also a test.
function(add_sample name)
  cmake_parse_arguments(PARSE_ARGV 1 sample "" "" "SOURCES;LIBRARIES;LAUNCHER")
  add_executable(sample-${name} ${sample_SOURCES})
  target_link_libraries(sample-${name} PRIVATE ${sample_LIBRARIES} m)
  add_test(NAME sample.${name} COMMAND ${sample_LAUNCHER} $<TARGET_FILE:sample-${name}>)
endfunction()

add_sample(block_jacobi SOURCES block_jacobi.c LIBRARIES shoal::shoal)
add_sample(multifrontal SOURCES multifrontal.c LIBRARIES shoal::shoal)
add_sample(rocblas_solve SOURCES rocblas_solve.cpp LIBRARIES shoal::rocblas)
add_sample(magma_vbatched SOURCES magma_vbatched.c LIBRARIES shoal::magma)
add_sample(cublas_solve SOURCES cublas_solve/main.c cublas_solve/solve.c LIBRARIES shoal::cublas)

if(SHOAL_BACKEND STREQUAL "cuda" AND CUDA_cublas_LIBRARY)
  add_sample(beside_cublas SOURCES beside_cublas.c LIBRARIES shoal::shoal CUDA::cublas CUDA::cudart_static)
elseif(SHOAL_BACKEND STREQUAL "cuda")
  leave_out("the sample beside_cublas" cuBLAS)
endif()

# Open MPI does not pass the sanitizers itself.
find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND AND NOT SHOAL_SANITIZE)
  add_sample(mpi_fronts SOURCES mpi_fronts.c LIBRARIES shoal::shoal MPI::MPI_C
             LAUNCHER ${PROJECT_SOURCE_DIR}/clients/tests/outside/mpi_replay.sh $<TARGET_FILE:shoal-bench>)
elseif(NOT SHOAL_SANITIZE)
  leave_out("the sample mpi_fronts" MPI)
endif()
