add_library(vx-gdb-channel STATIC Channel.cpp)
target_link_libraries(vx-gdb-channel PUBLIC vx-tool-records)

# The agent runs inside the user's program, on its own copy of simx's interpreter.
add_library(vxgdb-library MODULE
  agent/Condition.cpp agent/Control.cpp agent/LaunchWatcher.cpp agent/Link.cpp agent/Residents.cpp
  agent/Session.cpp agent/Watches.cpp)
target_link_libraries(vxgdb-library PRIVATE vx-gdb-channel vx-isa ${CMAKE_DL_LIBS})
vx_embed_simx(vxgdb-library)
set_target_properties(vxgdb-library PROPERTIES OUTPUT_NAME vxgdb)
set_target_properties(vxgdb-library vx-gdb-channel PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_executable(vxgdb-stub
  stub/Breakpoints.cpp stub/Device.cpp stub/Libraries.cpp stub/Main.cpp stub/Packets.cpp
  stub/Reports.cpp stub/Scene.cpp stub/Server.cpp stub/SymbolFile.cpp)
target_link_libraries(vxgdb-stub PRIVATE
  vx-gdb-channel vx-isa vx-sections vx-support vx-tool-common)
vx_ship_llvm_program(vxgdb-stub lib/vxcc/gdb)

# The addresses are kBuiltInsAddress and kIdlePc.
set(built_ins "${PROJECT_BINARY_DIR}/lib/vxcc/gdb/built-ins.elf")
add_custom_command(OUTPUT "${built_ins}"
  COMMAND "${VXCC_BUILD_TOOLS}/bin/clang" --target=riscv64 -march=rv64imafd -mabi=lp64d -O1 -g
    -fno-eliminate-unused-debug-types -nostdlib "--ld-path=${VXCC_BUILD_TOOLS}/bin/ld.lld"
    -Wl,--section-start=.built_ins=0x1000000000000,-Ttext=0x1000000010000,-e,no_thread_in_focus
    "${CMAKE_CURRENT_SOURCE_DIR}/BuiltIns.c" -o "${built_ins}"
  DEPENDS BuiltIns.c vxgdb-extension VERBATIM)
add_custom_target(vxgdb-built-ins DEPENDS "${built_ins}")
install(FILES "${built_ins}" DESTINATION lib/vxcc/gdb)
vx_ship_directory(vxgdb-extension "${CMAKE_CURRENT_SOURCE_DIR}/extension" lib/vxcc/gdb)

add_executable(vxgdb Main.cpp)
target_link_libraries(vxgdb PRIVATE vx-tool-common)
vx_ship_llvm_program(vxgdb bin)
vx_ship(vxgdb-library)
add_dependencies(vxgdb vxgdb-built-ins vxgdb-library vxgdb-stub vxcheck-library)
