# Stand-ins for the vendor's libraries, with their sonames and symbol versions, and a program linked to them.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(add_vendor name version)
    set(map ${CMAKE_CURRENT_BINARY_DIR}/${name}${version}.map)
    file(CONFIGURE OUTPUT ${map} CONTENT "lib${name}.so.${version} { global: ${name}*; local: *; };\n")
    add_library(${name}${version} SHARED vendor.c)
    set_target_properties(${name}${version} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${version} C_VISIBILITY_PRESET default)
    target_link_options(${name}${version} PRIVATE LINKER:--version-script=${map})
endfunction()

function(add_program name)
    add_executable(${name} program.c)
    target_link_libraries(${name} PRIVATE ${ARGN} cusolver12 shoal Threads::Threads ${CMAKE_DL_LIBS})
    add_dependencies(shoal-tests ${name})
endfunction()

add_vendor(cublas 13)
add_vendor(cublas 99)
add_vendor(cusolver 12)
add_program(program cublas13)
add_program(newer_program cublas99)
