set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/*.py)
file(GLOB tuning_tables CONFIGURE_DEPENDS tuning/*.txt)
reconfigure_on(${scripts})
run_generator(unused generate_api.py --sources ${generated})
run_generator(unused generate_descriptions.py --sources ${generated})
if(SHOAL_BACKEND STREQUAL cuda)
  list(JOIN CMAKE_CUDA_ARCHITECTURES , nvidia_architectures)
endif()
run_generator(kernel_units generate_kernels.py --backend ${SHOAL_BACKEND} --only=${SHOAL_KERNELS}
              --architectures=${nvidia_architectures} ${generated})
embed_texts(${generated}/tuning_tables.inc ${tuning_tables})

# What every part of the library compiles and links with. The back end adds its runtime.
string(TOUPPER ${SHOAL_BACKEND} backend)
set(include_folders ${PROJECT_BINARY_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR} ${generated})
add_library(shoal_common INTERFACE)
target_include_directories(shoal_common INTERFACE ${include_folders})
target_compile_definitions(shoal_common INTERFACE SHOAL_BACKEND_${backend})
target_link_libraries(shoal_common INTERFACE Threads::Threads m)

file(GLOB host_sources CONFIGURE_DEPENDS base/*.c call/*.c tuning/*.c scratch/*.c plan/*.c routines/*.c layers/*.c api/*.c)
add_library(shoal_host OBJECT ${host_sources} ${generated}/entry_points.c ${generated}/descriptions.c
                              ${generated}/registry.c ${generated}/operations.c ${generated}/plans.c)
target_link_libraries(shoal_host PRIVATE shoal_common)
# Thousands of functions that only fill in a record.
set_source_files_properties(${generated}/entry_points.c ${generated}/invoke.c PROPERTIES COMPILE_OPTIONS -Os)

# Compiles kernel_units into kernel_objects, and adds the back end's sources to shoal_host.
include(${PROJECT_SOURCE_DIR}/cmake/backend/${SHOAL_BACKEND}.cmake)

add_library(shoal SHARED $<TARGET_OBJECTS:shoal_host> ${kernel_objects})
add_library(shoal::shoal ALIAS shoal)
target_include_directories(shoal PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(shoal PRIVATE shoal_common)
# Thread and exit handlers point into the library, so it stays mapped after a dlclose.
target_link_options(shoal PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:-z,nodelete LINKER:--gc-sections $<$<CONFIG:Release>:LINKER:--strip-all>)
if(NOT SHOAL_SANITIZE)
  target_link_options(shoal PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(shoal PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                       LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

install(TARGETS shoal EXPORT shoal)

# The same objects with nothing hidden, for the clients and the tests.
add_library(shoal_internal STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:shoal_host> ${kernel_objects}
                                                   ${generated}/invoke.c)
target_link_libraries(shoal_internal PUBLIC shoal_common)

add_dependencies(shoal shoal_kernels)
add_dependencies(shoal_internal shoal_kernels)
