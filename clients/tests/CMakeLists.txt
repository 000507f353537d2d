find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# One program holds every suite, because each link of the library's objects is large.
file(GLOB harness CONFIGURE_DEPENDS support/harness/*.c support/trial/*.c)
if(SHOAL_BACKEND STREQUAL "cpu")
    list(FILTER harness EXCLUDE REGEX "_gpu\\.c$")
else()
    list(FILTER harness EXCLUDE REGEX "_cpu\\.c$")
endif()
add_executable(shoal-tests ${harness})
target_include_directories(shoal-tests PRIVATE support ${CMOCKA_INCLUDE_DIR})
target_link_libraries(shoal-tests PRIVATE shoal_reference shoal_internal ${CMOCKA_LIBRARY} Threads::Threads m)

# add_suite(FOLDER/NAME [SOURCES more...] [LIBRARIES more...] [SHARDS count] [DEVICES model...] [ON_REQUEST])
#
# Builds FOLDER/test_NAME.c into shoal-tests, and has CTest run its TEST(NAME, ...) cases.
#   SHARDS      processes among which the cpu back end shares the suite's trials out
#   DEVICES     the devices that the cpu back end models for it, in turn
#   ON_REQUEST  only `ctest -C huge` runs it
function(add_suite path)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET path FILENAME name)
    cmake_parse_arguments(PARSE_ARGV 1 suite ON_REQUEST SHARDS "SOURCES;LIBRARIES;DEVICES")
    target_sources(shoal-tests PRIVATE ${folder}/test_${name}.c ${suite_SOURCES})
    target_link_libraries(shoal-tests PRIVATE ${suite_LIBRARIES})
    if(NOT suite_SHARDS OR NOT SHOAL_BACKEND STREQUAL "cpu")
        set(suite_SHARDS 1)
    endif()
    if(NOT suite_DEVICES OR NOT SHOAL_BACKEND STREQUAL "cpu")
        set(suite_DEVICES default)
    endif()
    foreach(device IN LISTS suite_DEVICES)
        foreach(shard RANGE 1 ${suite_SHARDS})
            set(test ${name})
            set(environment OMP_WAIT_POLICY=passive)
            if(NOT device STREQUAL "default")
                string(APPEND test .${device})
                list(APPEND environment SHOAL_CPU_DEVICE=${device})
            endif()
            if(suite_SHARDS GREATER 1)
                string(APPEND test .${shard})
            endif()
            set(command shoal-tests --shard ${shard}/${suite_SHARDS} ${name})
            if(suite_ON_REQUEST)
                add_test(NAME ${test} COMMAND ${command} CONFIGURATIONS huge)
                set_tests_properties(${test} PROPERTIES LABELS huge RUN_SERIAL ON)
            else()
                add_test(NAME ${test} COMMAND ${command})
            endif()
            set_tests_properties(${test} PROPERTIES ENVIRONMENT "${environment}")
        endforeach()
    endforeach()
endfunction()

# Debian's packages serve its own Python, which need not be the first on the path.
function(find_python_with modules result)
    set(${result} "" PARENT_SCOPE)
    foreach(python ${Python3_EXECUTABLE} /usr/bin/python3)
        execute_process(COMMAND ${python} -c "import ${modules}" RESULT_VARIABLE missing ERROR_QUIET)
        if(NOT missing)
            set(${result} ${python} PARENT_SCOPE)
            return()
        endif()
    endforeach()
endfunction()

# The back ends
add_executable(shoal-list-kernels backends/list_kernels.c)
target_link_libraries(shoal-list-kernels PRIVATE shoal_internal)
if(SHOAL_BACKEND STREQUAL "cpu")
    add_suite(backends/cpu_model)
    # The interpreter's loops over lanes are meant to be vectorized, and must round as they are written.
    file(GLOB interpreter CONFIGURE_DEPENDS support/amd/*.c)
    set(flags -ffp-contract=off -fno-strict-aliasing -fno-math-errno $<$<BOOL:${SHOAL_CPU_FMA}>:-march=native>)
    set_source_files_properties(${interpreter} PROPERTIES COMPILE_OPTIONS "${flags}")
    add_suite(backends/amd_interpreter SOURCES ${interpreter})
    target_sources(shoal-tests PRIVATE backends/test_amd_loads.c) # `.ci/run amd` runs it, with compiled code
endif()
add_suite(backends/amd_targets SOURCES ${PROJECT_SOURCE_DIR}/library/src/backend/gpu/amd_targets.c)
add_test(NAME other_machines COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/backends/test_other_machines.sh
                                     ${PROJECT_BINARY_DIR}/include)
add_executable(shoal-process-tests api/process.c)
target_include_directories(shoal-process-tests PRIVATE ${CMOCKA_INCLUDE_DIR})
add_library(next_blas SHARED api/next_blas.c)
target_link_libraries(shoal-process-tests PRIVATE shoal_blas next_blas ${CMOCKA_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
if(SHOAL_BACKEND STREQUAL "cpu" AND NOT SHOAL_SANITIZE)
    add_test(NAME process COMMAND shoal-process-tests)
else()
    # A round takes milliseconds on a GPU or under a sanitizer, so only `ctest -C huge` makes all 10,000.
    add_test(NAME process COMMAND shoal-process-tests 1000)
    add_test(NAME process.long COMMAND shoal-process-tests CONFIGURATIONS huge)
endif()
set_tests_properties(process PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

# The interface
add_suite(api/handle)
add_suite(api/arguments)
add_suite(api/workspace)
add_suite(api/runtime)
add_suite(api/set_matrices)
add_suite(api/batch_plans)

# The layers
add_suite(layers/log_lines)
add_suite(layers/log_files)
# By itself too, so that `ctest -R threads` finds it.
add_test(NAME log_threads COMMAND shoal-tests log_files.eight_threads_share_one)
add_suite(layers/numerics)

# The plans
add_suite(plan/tuning SOURCES support/plan_support.c LIBRARIES shoal_clients)
set_source_files_properties(
    plan/test_tuning.c PROPERTIES COMPILE_DEFINITIONS RELEASED_VARIANTS="${CMAKE_CURRENT_SOURCE_DIR}/released_files/variants.txt")
add_suite(plan/plan)
add_suite(plan/size_classes DEVICES sm_90 gfx90a)
add_suite(clients/tune LIBRARIES shoal_tune)
add_dependencies(shoal-tests shoal-tune)
set_source_files_properties(clients/test_tune.c PROPERTIES COMPILE_DEFINITIONS SHOAL_TUNE="$<TARGET_FILE:shoal-tune>")

# The clients
add_suite(clients/size_file SOURCES support/bench_support.c LIBRARIES shoal_clients)
add_suite(clients/replay SOURCES clients/reading.c)
add_suite(clients/nvidia_logs)
add_suite(clients/verify)
add_suite(clients/bench)
add_suite(clients/outputs)
add_suite(clients/compare LIBRARIES shoal_bench)
add_library(nvidia_stand_in MODULE clients/nvidia_stand_in.c)
target_link_libraries(nvidia_stand_in PRIVATE shoal)
add_dependencies(shoal-tests nvidia_stand_in)
set_source_files_properties(
    clients/test_compare.c
    PROPERTIES COMPILE_DEFINITIONS "NVIDIA_STAND_IN=\"$<TARGET_FILE:nvidia_stand_in>\";LIBSHOAL=\"$<TARGET_FILE:shoal>\"")
add_dependencies(shoal-tests shoal shoal-bench)
set_source_files_properties(
    support/bench_support.c clients/test_verify.c
    PROPERTIES COMPILE_DEFINITIONS "SHOAL_BENCH=\"$<TARGET_FILE:shoal-bench>\";LIBSHOAL=\"$<TARGET_FILE:shoal>\"")
if(SHOAL_BACKEND STREQUAL "cpu" AND NOT SHOAL_SANITIZE) # a sanitizer must be the first to be preloaded
    add_suite(run/run)
    add_subdirectory(run)
    add_dependencies(shoal-tests shoal-run)
    set_source_files_properties(run/test_run.c PROPERTIES COMPILE_DEFINITIONS FOLDER="${CMAKE_CURRENT_BINARY_DIR}/run")
endif()
add_suite(clients/released_files)
set_source_files_properties(
    clients/test_released_files.c PROPERTIES COMPILE_DEFINITIONS RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/released_files")

set(clients ${PROJECT_SOURCE_DIR}/clients)
find_python_with(matplotlib python)
if(python)
    add_test(NAME plot COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/clients/test_plot.py)
    set_tests_properties(
        plot PROPERTIES ENVIRONMENT "PYTHONPATH=${clients}/bench/plot;SHOAL_BENCH=$<TARGET_FILE:shoal-bench>")
else()
    leave_out("the tests of shoal-plot" matplotlib)
endif()

add_test(NAME score COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/clients/test_score.py)

# They need clang and libFuzzer, so only `ctest -C fuzz` runs them.
foreach(reader log sizes table)
    add_test(NAME fuzz.${reader} CONFIGURATIONS fuzz
             COMMAND ${clients}/common/fuzz/run.sh ${PROJECT_BINARY_DIR} ${reader} -seed=1 -runs=100000)
endforeach()

# What the library computes
add_suite(kernels/sweep SHARDS 4)
add_test(NAME brief_sweep COMMAND shoal-tests --brief sweep)
set_tests_properties(brief_sweep PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
add_suite(kernels/routines DEVICES sm_90 sm_75 gfx908 gfx1030)
add_suite(kernels/random SHARDS 2)
add_suite(kernels/values)
add_suite(kernels/level1)
add_suite(kernels/narrow_types)
add_suite(kernels/factorizations)
add_suite(kernels/accuracy)
add_suite(kernels/sizes)
add_suite(kernels/offsets)
add_suite(kernels/huge ON_REQUEST)

# When and where it computes
add_suite(api/streams)
add_suite(api/graphs)
add_suite(api/threads)
if(SHOAL_BACKEND STREQUAL "cuda" AND CUDA_cublas_LIBRARY)
    add_executable(shoal-chain-tests api/chains.cu)
    target_include_directories(shoal-chain-tests PRIVATE ${CMOCKA_INCLUDE_DIR})
    target_link_libraries(shoal-chain-tests PRIVATE shoal CUDA::cublas ${CMOCKA_LIBRARY})
    add_test(NAME chains COMMAND shoal-chain-tests)
elseif(SHOAL_BACKEND STREQUAL "cuda")
    leave_out("the test chains" cuBLAS)
endif()
if(SHOAL_BACKEND STREQUAL "cpu")
    add_suite(api/faults LIBRARIES -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)
endif()

# The other libraries' interfaces
set(compat_objects $<TARGET_OBJECTS:shoal_compat_objects> $<TARGET_OBJECTS:shoal_fortran_objects>
                   $<TARGET_OBJECTS:shoal_reference_rules>)
add_suite(compat/rocblas SOURCES compat/compat_support.c ${compat_objects})
add_suite(compat/rocsolver)
add_suite(compat/magma)
add_suite(compat/magma_lapack)
add_suite(compat/cublas)
add_suite(compat/cublas_v2)
add_suite(compat/hipblas)
add_suite(compat/fortran)

# add_header_test(NAME SOURCE) builds a program as a user of all the drop-in headers would.
function(add_header_test name source)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:C>:-pedantic-errors>)
    target_include_directories(${name} PRIVATE ${CMOCKA_INCLUDE_DIR})
    target_link_libraries(${name} PRIVATE shoal::hipblas shoal::rocblas shoal::magma shoal::cublas ${CMOCKA_LIBRARY})
    add_test(NAME ${name} COMMAND ${name})
endfunction()
configure_file(compat/newer_headers.c newer_headers.cpp COPYONLY)
add_header_test(compat_in_cpp compat/compat_in_cpp.cpp)
add_header_test(newer_headers_in_cpp ${CMAKE_CURRENT_BINARY_DIR}/newer_headers.cpp)
if(NOT SHOAL_BACKEND STREQUAL "hip") # whose own headers are not C99
    add_suite(compat/hip)
    add_header_test(compat_in_c99 compat/compat_in_c99.c)
    add_header_test(newer_headers_in_c99 compat/newer_headers.c)
endif()

# The committed routines.h and routines.md are what their generators write.
add_test(NAME api_headers COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/generate_api.py --check)
add_test(NAME routine_table COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/generate_routine_table.py --check)

add_subdirectory(outside)

# The cpu back end has every suite, so a file that it does not build has been forgotten.
file(GLOB forgotten CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
get_target_property(built shoal-tests SOURCES)
list(REMOVE_ITEM forgotten ${built} run/test_run.c)
if(forgotten AND SHOAL_BACKEND STREQUAL "cpu")
    message(SEND_ERROR "No add_suite() names ${forgotten}")
endif()
