add_library(vx-pass-report STATIC PassReport.cpp)
target_link_libraries(vx-pass-report PUBLIC vx::llvm)

add_library(vx-cuda-front-end STATIC
  CompileCommands.cpp
  DeviceVariables.cpp
  ForeignToolkit.cpp
  FrontEnd.cpp
  HeaderCache.cpp
  ManagedVariables.cpp
  PreludeSources.cpp)
target_link_libraries(vx-cuda-front-end PRIVATE vx-pass-report vx-support PUBLIC vx-tool-support)
target_precompile_headers(vx-cuda-front-end PRIVATE
  <llvm/ADT/StringExtras.h> <llvm/IR/IRBuilder.h> <llvm/IR/Module.h> <llvm/Support/FileSystem.h>)
vx_ship_directory(vx-cuda-resources "${CMAKE_CURRENT_SOURCE_DIR}/resources" lib/vxcc)

# What runs inside Clang.
add_library(vx-repairs STATIC plugin/Repairs.cpp plugin/SourceText.cpp)
target_link_libraries(vx-repairs PUBLIC vx::clang)

add_library(vx-clang-plugin MODULE
  plugin/DeviceBodies.cpp
  plugin/ExecutionSpaces.cpp
  plugin/Mender.cpp
  plugin/Plugin.cpp
  plugin/Recorder.cpp
  # VXCC_LLVM_ROOT may name the machine's Clang.
  ../../support/LaterLibstdcxx.cpp)
target_link_libraries(vx-clang-plugin PRIVATE vx-pass-report vx-repairs)
target_precompile_headers(vx-clang-plugin PRIVATE
  <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h> <clang/Sema/Sema.h>)
set_target_properties(vx-clang-plugin PROPERTIES
  PREFIX "" OUTPUT_NAME clang-plugin LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/vxcc"
  BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS vx-clang-plugin LIBRARY DESTINATION lib/vxcc)
add_dependencies(vx-cuda-resources vx-clang-plugin)
