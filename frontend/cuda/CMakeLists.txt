add_library(vx-cuda-front-end STATIC
  CompileCommands.cpp
  DeviceVariables.cpp
  Diagnostics.cpp
  Dialect.cpp
  ForeignToolkit.cpp
  FrontEnd.cpp
  HeaderCache.cpp
  ManagedVariables.cpp
  PreludeSources.cpp
  Repairs.cpp
  SourceText.cpp)
target_link_libraries(vx-cuda-front-end PRIVATE vx-support PUBLIC vx-tool-support)

vx_ship_directory(vx-cuda-resources "${CMAKE_CURRENT_SOURCE_DIR}/resources" lib/vxcc)
