# The sources that are written into the build tree. They are made while configuring, because the generator
# decides which files there are.

function(reconfigure_on)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

# Runs a script from scripts/, and returns the lines that it prints.
function(run_generator lines script)
  execute_process(
    COMMAND ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/scripts/${script} ${ARGN}
    OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" output "${output}")
  set(${lines} ${output} PARENT_SCOPE)
endfunction()

# Writes {"name", "contents"}, for each file: the rows of a C array.
function(embed_texts output)
  set(rows "")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path STEM name)
    file(READ ${path} text)
    string(REGEX REPLACE "([\\\"?])" "\\\\\\1" text "${text}")
    string(REPLACE "\n" "\\n\"\n \"" text "${text}")
    string(APPEND rows "{\"${name}\",\n \"${text}\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
  reconfigure_on(${ARGN})
endfunction()

# mirror_headers(FROM TO KEPT...) copies the headers under FROM to TO, and removes all else there but KEPT.
function(mirror_headers from to)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${from} ${from}/*.h)
  file(GLOB_RECURSE stale ${to}/*)
  foreach(name IN LISTS names)
    configure_file(${from}/${name} ${to}/${name} COPYONLY)
    list(REMOVE_ITEM stale ${to}/${name})
  endforeach()
  foreach(path IN LISTS stale)
    if(NOT path IN_LIST ARGN)
      file(REMOVE ${path})
    endif()
  endforeach()
endfunction()
