find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# One program holds every suite, because each link of the library's objects is large.
file(GLOB harness CONFIGURE_DEPENDS harness/*.c trial/*.c)
if(SHOAL_BACKEND STREQUAL "cpu")
    list(FILTER harness EXCLUDE REGEX "_gpu\\.c$")
else()
    list(FILTER harness EXCLUDE REGEX "_cpu\\.c$")
endif()
add_executable(shoal-tests ${harness})
target_include_directories(shoal-tests PRIVATE . ${CMOCKA_INCLUDE_DIR})
target_link_libraries(shoal-tests PRIVATE shoal_internal ${CMOCKA_LIBRARY} Threads::Threads m)

# add_suite(NAME [SOURCES more...] [LIBRARIES more...] [SHARDS count] [DEVICES model...] [ON_REQUEST])
#
# Builds test_NAME.c into shoal-tests, and has CTest run its TEST(NAME, ...) cases.
#   SHARDS      processes among which the cpu back end shares the suite's trials out
#   DEVICES     the devices that the cpu back end models for it, in turn
#   ON_REQUEST  only `ctest -C huge` runs it
function(add_suite name)
    cmake_parse_arguments(PARSE_ARGV 1 suite ON_REQUEST SHARDS "SOURCES;LIBRARIES;DEVICES")
    target_sources(shoal-tests PRIVATE test_${name}.c ${suite_SOURCES})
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
add_executable(shoal-list-kernels list_kernels.c)
target_link_libraries(shoal-list-kernels PRIVATE shoal_internal)
if(SHOAL_BACKEND STREQUAL "cpu")
    add_suite(cpu_model)
    # The interpreter's loops over lanes are meant to be vectorized, and must round as they are written.
    file(GLOB interpreter CONFIGURE_DEPENDS amd/*.c)
    set(flags -ffp-contract=off -fno-strict-aliasing -fno-math-errno $<$<BOOL:${SHOAL_CPU_FMA}>:-march=native>)
    set_source_files_properties(${interpreter} PROPERTIES COMPILE_OPTIONS "${flags}")
    add_suite(amd_interpreter SOURCES ${interpreter})
    target_sources(shoal-tests PRIVATE test_amd_loads.c) # `.ci/run amd` runs it, with compiled code
endif()
add_suite(amd_targets SOURCES ${PROJECT_SOURCE_DIR}/library/src/backend/gpu/amd_targets.c)
add_test(NAME other_machines COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_other_machines.sh)
add_executable(shoal-process-tests process.c)
target_include_directories(shoal-process-tests PRIVATE ${CMOCKA_INCLUDE_DIR})
add_library(next_blas SHARED next_blas.c)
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
add_suite(handle)
add_suite(arguments)
add_suite(workspace)
add_suite(runtime)

# The layers
add_suite(log_lines)
add_suite(log_files)
# By itself too, so that `ctest -R threads` finds it.
add_test(NAME log_threads COMMAND shoal-tests log_files.eight_threads_share_one)
add_suite(numerics)

# The plans
add_suite(tuning SOURCES plan_support.c LIBRARIES shoal_clients)
set_source_files_properties(
    test_tuning.c PROPERTIES COMPILE_DEFINITIONS RELEASED_VARIANTS="${CMAKE_CURRENT_SOURCE_DIR}/released_variants.txt")
add_suite(plan)
add_suite(filing DEVICES sm_90 gfx90a)
add_suite(tune LIBRARIES shoal_tune)
add_dependencies(shoal-tests shoal-tune)
set_source_files_properties(test_tune.c PROPERTIES COMPILE_DEFINITIONS SHOAL_TUNE="$<TARGET_FILE:shoal-tune>")

# The clients
add_suite(size_file SOURCES bench_support.c LIBRARIES shoal_clients)
add_suite(replay)
add_suite(verify)
add_suite(bench)
add_suite(outputs)
add_dependencies(shoal-tests shoal shoal-bench)
set_source_files_properties(
    bench_support.c test_verify.c
    PROPERTIES COMPILE_DEFINITIONS "SHOAL_BENCH=\"$<TARGET_FILE:shoal-bench>\";LIBSHOAL=\"$<TARGET_FILE:shoal>\"")
add_suite(released_files)
set_source_files_properties(
    test_released_files.c PROPERTIES COMPILE_DEFINITIONS RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/released_files")

set(clients ${PROJECT_SOURCE_DIR}/clients)
find_python_with(matplotlib python)
if(python)
    add_test(NAME plot COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_plot.py)
    set_tests_properties(
        plot PROPERTIES ENVIRONMENT "PYTHONPATH=${clients}/bench/plot;SHOAL_BENCH=$<TARGET_FILE:shoal-bench>")
endif()

# They need clang and libFuzzer, so only `ctest -C fuzz` runs them.
foreach(reader log sizes table)
    add_test(NAME fuzz.${reader} CONFIGURATIONS fuzz
             COMMAND ${clients}/common/fuzz/run.sh ${PROJECT_BINARY_DIR} ${reader} -seed=1 -runs=100000)
endforeach()

# What the library computes
add_suite(sweep SHARDS 4)
add_suite(routines DEVICES sm_90 sm_75 gfx908 gfx1030)
add_suite(random SHARDS 2)
add_suite(values)
add_suite(accuracy)
add_suite(sizes)
add_suite(offsets)
add_suite(huge ON_REQUEST)

# When and where it computes
add_suite(streams)
add_suite(graphs)
add_suite(threads)
if(SHOAL_BACKEND STREQUAL "cpu")
    add_suite(faults LIBRARIES -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)
endif()

# The other libraries' interfaces
set(compat_objects $<TARGET_OBJECTS:shoal_compat_objects> $<TARGET_OBJECTS:shoal_fortran_objects>
                   $<TARGET_OBJECTS:shoal_reference_rules>)
add_suite(rocblas SOURCES compat_support.c ${compat_objects})
add_suite(magma)
add_suite(cublas)
add_suite(fortran)
if(NOT SHOAL_BACKEND STREQUAL "hip")
    add_suite(hip)
    add_executable(shoal-compat-in-c99 compat_in_c99.c)
    set_target_properties(shoal-compat-in-c99 PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    target_compile_options(shoal-compat-in-c99 PRIVATE -pedantic-errors)
    target_link_libraries(shoal-compat-in-c99 PRIVATE shoal::rocblas shoal::magma shoal::cublas)
    add_test(NAME compat_in_c99 COMMAND shoal-compat-in-c99)
endif()
add_executable(shoal-compat-in-cpp compat_in_cpp.cpp)
target_include_directories(shoal-compat-in-cpp PRIVATE ${CMOCKA_INCLUDE_DIR})
target_link_libraries(shoal-compat-in-cpp PRIVATE shoal::rocblas shoal::magma shoal::cublas ${CMOCKA_LIBRARY})
add_test(NAME compat_in_cpp COMMAND shoal-compat-in-cpp)

# The committed headers are what their generators write.
foreach(part api compat)
    add_test(NAME ${part}_headers
             COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/generate_${part}.py --check)
endforeach()

add_subdirectory(outside)
