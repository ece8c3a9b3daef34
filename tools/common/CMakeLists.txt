# For a tool's library, which runs inside the user's program and so does not link LLVM.
add_library(vx-tool-records STATIC Records.cpp)
target_link_libraries(vx-tool-records PUBLIC vx-support)
set_target_properties(vx-tool-records PROPERTIES CXX_VISIBILITY_PRESET hidden)

# For the tool itself.
add_library(vx-tool-common STATIC
  Attach.cpp CommandLine.cpp DeviceFrames.cpp HostFrames.cpp Outputs.cpp RecordReader.cpp Sources.cpp
  Symbols.cpp)
target_link_libraries(vx-tool-common PUBLIC vx-isa vx-tool-records vx-tool-support vx::llvm)
set_source_files_properties(CommandLine.cpp PROPERTIES
  COMPILE_DEFINITIONS VXCC_VERSION="${PROJECT_VERSION}")
