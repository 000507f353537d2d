set(generated ${PROJECT_BINARY_DIR}/generated)
set(source ${PROJECT_SOURCE_DIR}/library/src)

# The committed and the generated headers include each other by relative paths, so they meet in the build tree.
set(include ${PROJECT_BINARY_DIR}/include)
set(headers ${include}/shoal/compat)
run_generator(generated_headers generate_compat.py ${include} ${generated})
# HIP's headers are in each AMD library's folder, so that one include path is enough.
file(GLOB hip_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/library/include/shoal/compat/rocblas/hip/*.h)
foreach(path IN LISTS hip_headers)
  cmake_path(GET path FILENAME name)
  configure_file(${path} ${headers}/hipblas/hip/${name} COPYONLY)
  list(APPEND generated_headers ${headers}/hipblas/hip/${name})
endforeach()
mirror_headers(${PROJECT_SOURCE_DIR}/library/include ${include} ${generated_headers})

function(add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE ${include} ${source} ${generated} . ${headers}/rocblas ${headers}/magma
                                             ${headers}/cublas ${headers}/hipblas)
endfunction()

# The library's call records, which have no state. With them these libraries list no routine's arguments
# again, and invoke() takes a record to libshoal's public entry point.
add_objects(shoal_records ${source}/call/call.c ${source}/call/datatypes.c ${source}/call/description.c
            ${source}/call/operand.c ${source}/call/vendor_types.c ${source}/base/environment.c
            ${source}/base/output.c ${generated}/descriptions.c ${generated}/invoke.c)
add_objects(shoal_reference_rules reference.c)

# An entry point only fills in a record. There are thousands, and optimizing them would gain nothing.
set(entries cublas cublas_v2 hipblas magma)
list(TRANSFORM entries REPLACE .+ ${generated}/\\0_entries.c)
set_source_files_properties(${entries} PROPERTIES COMPILE_OPTIONS "-Og;-fno-sanitize=all")

file(GLOB sources CONFIGURE_DEPENDS fortran/*.c)
add_objects(shoal_fortran_objects ${sources} ${generated}/fortran_entries.c)
file(GLOB sources CONFIGURE_DEPENDS cublas/*.c hipblas/*.c magma/*.c)
add_objects(shoal_compat_objects ${sources} ${entries} batched_lu.c buffers.c rocblas.c)

function(add_shared_library name objects)
  add_library(shoal_${name} SHARED)
  add_library(shoal::${name} ALIAS shoal_${name})
  target_link_libraries(shoal_${name} PUBLIC shoal PRIVATE $<BUILD_INTERFACE:Threads::Threads> ${CMAKE_DL_LIBS} m)
  foreach(part ${objects} shoal_reference_rules shoal_records)
    target_sources(shoal_${name} PRIVATE $<TARGET_OBJECTS:${part}>)
  endforeach()
  target_link_options(shoal_${name} PRIVATE LINKER:-z,nodelete)
  set_target_properties(shoal_${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                                 EXPORT_NAME ${name})
  install(TARGETS shoal_${name} EXPORT shoal)
endfunction()

add_shared_library(compat shoal_compat_objects)
add_shared_library(blas shoal_fortran_objects)

foreach(name rocblas hipblas magma cublas)
  add_library(shoal_${name} INTERFACE)
  add_library(shoal::${name} ALIAS shoal_${name})
  target_include_directories(shoal_${name} INTERFACE $<BUILD_INTERFACE:${headers}/${name}>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/shoal/compat/${name}>)
  target_link_libraries(shoal_${name} INTERFACE shoal_compat m)
  # Not a system folder, or the compiler might find the real library's header first.
  set_target_properties(shoal_${name} PROPERTIES EXPORT_NAME ${name} EXPORT_NO_SYSTEM ON)
  install(TARGETS shoal_${name} EXPORT shoal)
endforeach()

target_link_libraries(shoal_hipblas INTERFACE shoal_rocblas)

# A rocBLAS program also calls HIP: the real one where there is one, and otherwise ours.
if(SHOAL_BACKEND STREQUAL "hip")
  target_compile_definitions(shoal_rocblas INTERFACE __HIP_PLATFORM_AMD__ $<BUILD_INTERFACE:SHOAL_SYSTEM_HIP>)
  target_include_directories(shoal_rocblas SYSTEM INTERFACE ${SHOAL_HIP_INCLUDE_DIR})
  target_link_libraries(shoal_rocblas INTERFACE ${SHOAL_HIP_LIBRARY})
else()
  target_sources(shoal_compat_objects PRIVATE hip.c)
endif()
