# The installed tree, and the packages made from it. Each program and library has its own install() rule.
include(CMakePackageConfigHelpers)

if(SHOAL_BACKEND STREQUAL "hip")
  set(without_hip_shim PATTERN hip EXCLUDE)
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE ${without_hip_shim})
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shoal)
configure_file(cmake/shoal-config.cmake.in shoal-config.cmake @ONLY)
write_basic_package_version_file(shoal-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT shoal NAMESPACE shoal:: FILE shoal-targets.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/shoal-config.cmake ${PROJECT_BINARY_DIR}/shoal-config-version.cmake
        DESTINATION ${package_folder})

# Stand-ins for ROCm's packages. They lie under a prefix of their own, where only those who ask find them.
function(install_stand_in name version targets interface)
  set(folder ${CMAKE_INSTALL_LIBDIR}/shoal/compat/lib/cmake/${name})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/stand-in-config.cmake.in ${name}-config.cmake @ONLY)
  write_basic_package_version_file(${name}-config-version.cmake VERSION ${version} COMPATIBILITY AnyNewerVersion)
  install(FILES ${PROJECT_BINARY_DIR}/${name}-config.cmake ${PROJECT_BINARY_DIR}/${name}-config-version.cmake
          DESTINATION ${folder})
endfunction()
install_stand_in(rocblas 4.4.0 roc::rocblas shoal::rocblas)
install_stand_in(rocsolver 3.28.0 "roc::rocsolver roc::rocblas" shoal::rocblas)
install_stand_in(hipblas 2.4.0 roc::hipblas shoal::hipblas)
if(NOT SHOAL_BACKEND STREQUAL "hip")
  install_stand_in(hip 6.4.0 hip::host shoal::rocblas)
endif()

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/shoal.pc.in shoal.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/shoal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME shoalblas-${SHOAL_BACKEND})
set(CPACK_PACKAGE_CONTACT "The shoalBLAS project")
set(CPACK_PACKAGE_DESCRIPTION "A whole BLAS, with Cholesky and LU, for single problems and batches of fixed or variable sizes.")
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-matplotlib)
# The back ends install the same files, so a system has one of them.
set(CPACK_DEBIAN_PACKAGE_PROVIDES shoalblas)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS shoalblas)
set(CPACK_DEBIAN_PACKAGE_REPLACES shoalblas)
include(CPack)
