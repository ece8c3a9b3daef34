vx_ship_directory(cuda-headers "${CMAKE_CURRENT_SOURCE_DIR}/include" cuda/include)
