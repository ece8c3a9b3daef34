add_executable(vxdump Listing.cpp Main.cpp)
target_link_libraries(vxdump PRIVATE vx-instructions vx-sections vx-tool-common)
target_compile_definitions(vxdump PRIVATE VXCC_VERSION="${PROJECT_VERSION}")
vx_ship_llvm_program(vxdump bin)
