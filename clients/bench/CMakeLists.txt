find_package(OpenMP REQUIRED COMPONENTS C)
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)

# read/ turns flags and logs into cases, run/ sets them up, times and verifies them, and report/ prints the
# results. shoal-tune and the tests link these too.
add_library(
  shoal_bench STATIC
  read/bench_line.c
  read/cases.c
  read/cells.c
  read/function.c
  read/index.c
  read/lines.c
  read/log.c
  read/repeats.c
  read/request.c
  read/settings.c
  read/size_cache.c
  read/size_file.c
  read/size_heading.c
  read/sweep.c
  read/trace_line.c
  read/words.c
  read/workload.c
  read/yaml_entry.c
  read/yaml_map.c
  report/columns.c
  report/summary.c
  report/table.c
  run/case.c
  run/cost.c
  run/operands.c
  run/placement.c
  run/probe.c
  run/rig.c
  run/size_table.c
  run/timing.c
  run/values.c
  run/vendor.c
  run/verify.c)
target_include_directories(
  shoal_bench
  PUBLIC .
  PRIVATE ${YAML_INCLUDE_DIR})
target_link_libraries(
  shoal_bench
  PUBLIC shoal_clients m
  PRIVATE OpenMP::OpenMP_C ${YAML_LIBRARY} ${CMAKE_DL_LIBS})

add_executable(shoal-bench main.c measure.c)
target_link_libraries(shoal-bench PRIVATE shoal_bench)

install(TARGETS shoal-bench)

configure_file(plot/shoal_plot.py ${PROJECT_BINARY_DIR}/bin/shoal-plot COPYONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/shoal-plot TYPE BIN)
