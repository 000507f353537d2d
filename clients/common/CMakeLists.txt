# What shoal-bench and shoal-tune share.
add_library(shoal_clients STATIC clash.c output.c paths.c)
target_include_directories(shoal_clients PUBLIC .)
target_link_libraries(shoal_clients PUBLIC shoal_internal)
