find_package(Boost 1.65 CONFIG REQUIRED COMPONENTS context)
target_link_libraries(shoal_common INTERFACE Boost::context)

# ThreadSanitizer cannot see libgomp's barriers.
if(NOT SHOAL_SANITIZE MATCHES thread)
  find_package(OpenMP REQUIRED COMPONENTS C)
  target_link_libraries(shoal_host PRIVATE OpenMP::OpenMP_C)
  target_link_libraries(shoal_common INTERFACE ${OpenMP_C_LIBRARIES})
endif()

file(GLOB backend_sources CONFIGURE_DEPENDS backend/cpu/*.c backend/cpu/*.cpp)
target_sources(shoal_host PRIVATE ${backend_sources})

add_library(shoal_kernels OBJECT ${kernel_units} ${generated}/empty.c)
target_link_libraries(shoal_kernels PRIVATE shoal_common)
# Hundreds of kernels have to compile in a couple of minutes. They view shared memory as several types.
target_compile_options(shoal_kernels PRIVATE -O1 -fno-strict-aliasing -Wno-unused-function)
set(kernel_objects $<TARGET_OBJECTS:shoal_kernels>)
