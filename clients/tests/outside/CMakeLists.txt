# Tests that need other people's programs, and exist where those are found. A sanitized library cannot be
# loaded into them.
if(SHOAL_SANITIZE)
  return()
endif()
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(system_libraries /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})

find_path(SHOAL_NETLIB_TESTERS xblat3d PATHS ${system_libraries}/blas)
if(SHOAL_NETLIB_TESTERS)
  foreach(type s d c z)
    foreach(level 1 2 3)
      foreach(tester blat cblat)
        add_test(NAME netlib.${type}${tester}${level}
                 COMMAND ${here}/netlib.sh $<TARGET_FILE:shoal_blas> ${SHOAL_NETLIB_TESTERS} ${type} ${tester} ${level})
      endforeach()
    endforeach()
  endforeach()
  add_test(NAME next_blas COMMAND ${here}/next_blas.sh $<TARGET_FILE:shoal_blas> ${SHOAL_NETLIB_TESTERS})
else()
  leave_out("the netlib tests" xblat3d)
endif()

find_path(SHOAL_SCALAPACK_TESTERS xdlu PATHS ${system_libraries}/scalapack/openmpi-tests)
if(SHOAL_SCALAPACK_TESTERS)
  add_test(NAME scalapack.lu COMMAND ${here}/scalapack.sh $<TARGET_FILE:shoal_blas> ${SHOAL_SCALAPACK_TESTERS})
else()
  leave_out("the ScaLAPACK test" xdlu)
endif()

find_python_with("numpy, pytest" python)
if(python)
  add_test(NAME python COMMAND ${python} -B -m pytest -q -p no:cacheprovider
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/python)
  set_tests_properties(python PROPERTIES ENVIRONMENT "SHOAL_LIBRARY=$<TARGET_FILE:shoal>;OMP_WAIT_POLICY=passive")
else()
  leave_out("the Python tests" "numpy or pytest")
endif()
