# The build folder has the layout of an installed package, so tools find their files the same way
# in both. These functions put a file in its place in the one and add its install rule for the other.

# vx_ship(TARGET...): libraries go to lib/.
function(vx_ship)
  set_target_properties(${ARGN} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  install(TARGETS ${ARGN} LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
endfunction()

# vx_ship_llvm_program(TARGET FOLDER): for a program that links LLVM.
function(vx_ship_llvm_program target folder)
  file(RELATIVE_PATH libraries "/${folder}" /lib/llvm/lib)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/${libraries}")
  install(TARGETS ${target} RUNTIME DESTINATION "${folder}")
endfunction()

# vx_ship_directory(NAME SOURCE DESTINATION): the target NAME copies a folder's files.
function(vx_ship_directory name source destination)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${source}" "${source}/*")
  foreach(file IN LISTS files)
    set(copy "${PROJECT_BINARY_DIR}/${destination}/${file}")
    add_custom_command(OUTPUT "${copy}"
      COMMAND "${CMAKE_COMMAND}" -E copy "${source}/${file}" "${copy}"
      DEPENDS "${source}/${file}"
      COMMENT "Copying ${destination}/${file}" VERBATIM)
    list(APPEND copies "${copy}")
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${copies})
  install(DIRECTORY "${source}/" DESTINATION "${destination}")
endfunction()
