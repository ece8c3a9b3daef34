add_executable(vx-callers main.cpp)
target_link_libraries(vx-callers PRIVATE vx-tool-common)
set_target_properties(vx-callers PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/vxcc" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS vx-callers RUNTIME DESTINATION lib/vxcc)
