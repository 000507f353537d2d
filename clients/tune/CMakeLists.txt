# The tests link the tuner's parts too.
add_library(
  shoal_tune STATIC
  candidates.c
  classes.c
  comparison.c
  driver.c
  fingerprint.c
  fit.c
  grid.c
  merge.c
  new_table.c
  samples.c
  sampling.c
  timings.c)
target_include_directories(shoal_tune PUBLIC .)
target_link_libraries(shoal_tune PUBLIC shoal_clients)

add_executable(shoal-tune main.c)
target_link_libraries(shoal-tune PRIVATE shoal_tune)
install(TARGETS shoal-tune)
