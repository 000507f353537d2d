include(CheckSourceRuns)

find_package(Boost 1.65 CONFIG REQUIRED COMPONENTS context)
target_link_libraries(shoal_common INTERFACE Boost::context)

target_sources(shoal_host PRIVATE backend/cpu/device.c backend/cpu/launch.c backend/cpu/memory.c
                                  backend/cpu/queue.c backend/cpu/resource.c backend/cpu/stream.c)

# Hundreds of kernels have to compile in a couple of minutes. They view shared memory as several types.
set(SHOAL_CPU_KERNEL_FLAGS -O1 CACHE STRING "How the cpu back end's kernels are optimized")
set_source_files_properties(${kernel_units} PROPERTIES COMPILE_OPTIONS "${SHOAL_CPU_KERNEL_FLAGS};-fno-strict-aliasing")
add_library(shoal_kernels OBJECT ${kernel_units} backend/cpu/context.cpp backend/cpu/fibre.c backend/cpu/hopper.c
                                 backend/cpu/processor.c backend/cpu/thread.c backend/cpu/warp.c)
target_link_libraries(shoal_kernels PRIVATE shoal_common)
set(kernel_objects $<TARGET_OBJECTS:shoal_kernels>)

# Without the instruction, every multiply-add is a call into libm.
check_source_runs(C "int main(void) { return !__builtin_cpu_supports(\"fma\"); }" SHOAL_CPU_FMA)
if(SHOAL_CPU_FMA)
  target_compile_options(shoal_kernels PRIVATE -mfma)
endif()

if(SHOAL_SANITIZE MATCHES address)
  target_compile_definitions(shoal_kernels PRIVATE SHOAL_ADDRESS_SANITIZER)
endif()

# ThreadSanitizer watches the host code alone: it cannot see libgomp's barriers, nor follow so many fibres.
if(SHOAL_SANITIZE MATCHES thread)
  target_compile_options(shoal_kernels PRIVATE -fno-sanitize=thread)
else()
  find_package(OpenMP REQUIRED COMPONENTS C)
  set_source_files_properties(backend/cpu/launch.c PROPERTIES COMPILE_FLAGS ${OpenMP_C_FLAGS})
  target_link_libraries(shoal_common INTERFACE ${OpenMP_C_LIBRARIES})
endif()
