add_executable(shoal-bench help.c main.c measure.c report/columns.c report/summary.c report/table.c)
target_include_directories(shoal-bench PRIVATE .)
target_link_libraries(shoal-bench PRIVATE shoal_clients)
install(TARGETS shoal-bench)

configure_file(plot/shoal_plot.py ${PROJECT_BINARY_DIR}/bin/shoal-plot COPYONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/shoal-plot TYPE BIN)
