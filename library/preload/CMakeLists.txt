# What shoal-run preloads into a program.
set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB tables CONFIGURE_DEPENDS speedups/*.csv)
reconfigure_on(${tables})
run_generator(unused generate_preload.py ${generated})

add_library(shoal_preload MODULE dlsym.c handles.c offer.c report.c speedups.c vendor.c
                                 ${generated}/preload_entry_points.c ${generated}/preload_speedups.c)
target_include_directories(shoal_preload PRIVATE . ${generated})
target_link_libraries(shoal_preload PRIVATE shoal Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(shoal_preload PRIVATE LINKER:--version-script=${generated}/preload.map LINKER:-Bsymbolic)
set_target_properties(shoal_preload PROPERTIES LINK_DEPENDS ${generated}/preload.map C_VISIBILITY_PRESET hidden)
# It needs its tail call in every type of build.
set_source_files_properties(dlsym.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
install(TARGETS shoal_preload LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
