find_package(OpenMP REQUIRED COMPONENTS C)

# Sets up, times and verifies a case. shoal-tune and the tests link it too.
add_library(
  shoal_bench STATIC
  read/lines.c
  read/words.c
  run/case.c
  run/cost.c
  run/operands.c
  run/placement.c
  run/probe.c
  run/rig.c
  run/size_table.c
  run/timing.c
  run/values.c
  run/verify.c)
target_include_directories(shoal_bench PUBLIC .)
target_link_libraries(
  shoal_bench
  PUBLIC shoal_internal m
  PRIVATE OpenMP::OpenMP_C)
