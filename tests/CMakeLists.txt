include("${PROJECT_SOURCE_DIR}/cmake/Testing.cmake")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Each folder with a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
