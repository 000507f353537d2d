add_executable(shoal-overheads overheads.c)
target_link_libraries(shoal-overheads PRIVATE shoal)
