find_package(OpenMP REQUIRED COMPONENTS C)
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)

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
  PUBLIC shoal_internal m
  PRIVATE OpenMP::OpenMP_C ${YAML_LIBRARY} ${CMAKE_DL_LIBS})
