# The tests link the bench's parts too.
add_library(shoal_bench STATIC compare.c measure.c report/columns.c report/routines.c report/summary.c report/table.c)
target_include_directories(shoal_bench PUBLIC .)
target_link_libraries(shoal_bench PUBLIC shoal_clients)

add_executable(shoal-bench help.c main.c)
target_link_libraries(shoal-bench PRIVATE shoal_bench)
install(TARGETS shoal-bench)

configure_file(plot/shoal_plot.py ${PROJECT_BINARY_DIR}/bin/shoal-plot COPYONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/shoal-plot TYPE BIN)
