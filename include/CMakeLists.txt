add_library(vx-public-headers INTERFACE)
target_include_directories(vx-public-headers INTERFACE
  "${CMAKE_CURRENT_SOURCE_DIR}/vortex" "${CMAKE_CURRENT_SOURCE_DIR}/cuda")

vx_ship_directory(cuda-headers "${CMAKE_CURRENT_SOURCE_DIR}/cuda" cuda/include)
vx_ship_directory(vortex-headers "${CMAKE_CURRENT_SOURCE_DIR}/vortex" include)
