find_package(OpenMP REQUIRED COMPONENTS C)
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)

# The routines' definitions, by which the bench and the tests judge results.
file(GLOB sources CONFIGURE_DEPENDS reference/*.c)
add_library(shoal_reference STATIC ${sources} ${PROJECT_BINARY_DIR}/generated/references.c)
target_include_directories(shoal_reference PUBLIC .)
target_link_libraries(shoal_reference PUBLIC shoal_common)

# What shoal-bench, shoal-tune and their tests share. read/ turns flags and logs into cases, run/ sets them up,
# times and verifies them, and files/ writes outputs safely.
file(GLOB sources CONFIGURE_DEPENDS files/*.c read/*.c run/*.c)
add_library(shoal_clients STATIC ${sources})
target_include_directories(
  shoal_clients
  PUBLIC .
  PRIVATE ${YAML_INCLUDE_DIR})
target_link_libraries(
  shoal_clients
  PUBLIC shoal_reference shoal_internal m
  PRIVATE OpenMP::OpenMP_C ${YAML_LIBRARY} ${CMAKE_DL_LIBS})
