include("${PROJECT_SOURCE_DIR}/cmake/Testing.cmake")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# The folders mirror the source tree. Each that has a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS "*/CMakeLists.txt" "*/*/CMakeLists.txt")
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
