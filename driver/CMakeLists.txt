# What the tools share with vxcc.
add_library(vx-sections STATIC Sections.cpp)
target_link_libraries(vx-sections PUBLIC vx::llvm)

# All of vxcc but its main function; vxrustc builds on it too.
add_library(vx-driver STATIC
  DebugFile.cpp
  DeviceCode.cpp
  DevicePlan.cpp
  ForeignLibraries.cpp
  HostCode.cpp
  HostFlags.cpp
  ImageCache.cpp
  ImageNeeds.cpp
  ImagePacker.cpp
  Jobs.cpp
  LinkCommands.cpp
  OptionTable.cpp
  Options.cpp
  Plan.cpp
  PortableCode.cpp
  Preprocessed.cpp
  RelocatableCode.cpp
  Workspace.cpp)
target_link_libraries(vx-driver
  PRIVATE vx-cuda-front-end vx-instructions vx-isa vx-sections
  PUBLIC vx-passes vx-support vx-tool-support)
target_precompile_headers(vx-driver PRIVATE
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h> <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>
  <llvm/Support/FileSystem.h> <llvm/Support/Path.h>)

add_executable(vxcc Doctor.cpp Main.cpp)
target_link_libraries(vxcc PRIVATE vx-driver)
set_source_files_properties(Doctor.cpp Main.cpp PROPERTIES
  COMPILE_DEFINITIONS VXCC_VERSION="${PROJECT_VERSION}")
vx_ship_llvm_program(vxcc bin)

# vx_ship_support_file(NAME SOURCES COMMAND...): makes lib/vxcc/NAME by running COMMAND OUTPUT.
function(vx_ship_support_file name sources)
  set(output "${PROJECT_BINARY_DIR}/lib/vxcc/${name}")
  add_custom_command(OUTPUT "${output}" COMMAND ${ARGN} "${output}" DEPENDS ${sources} VERBATIM)
  add_custom_target(vx-${name} DEPENDS "${output}")
  add_dependencies(vxcc vx-${name})
  install(FILES "${output}" DESTINATION lib/vxcc)
endfunction()

set(clang "${VXCC_BUILD_TOOLS}/bin/clang")
set(start "${PROJECT_SOURCE_DIR}/runtime/device/Start.s")
set(stub "${CMAKE_CURRENT_SOURCE_DIR}/DeviceLinkStub.c")
cmake_path(GET VXCC_ASSEMBLER_MACROS PARENT_PATH macros)
vx_ship_support_file(start.o "${start};${VXCC_ASSEMBLER_MACROS}"
  "${clang}" --target=riscv64 -march=rv64imafd -mabi=lp64d "-I${macros}" -c "${start}" -o)
add_dependencies(vx-start.o vx-assembler-macros)
vx_ship_support_file(device-link.bc "${stub}"
  "${clang}" -O2 -fPIC -Wall -Werror -emit-llvm -c "${stub}" -o)
vx_ship_directory(vx-driver-resources "${CMAKE_CURRENT_SOURCE_DIR}/resources" lib/vxcc)
add_dependencies(vxcc vx-cuda-resources vx-driver-resources)

include("${PROJECT_SOURCE_DIR}/cmake/CudaHome.cmake")
