add_executable(vx-callers main.cpp)
target_link_libraries(vx-callers PRIVATE vx-tool-common)
vx_ship_llvm_program(vx-callers lib/vxcc)
