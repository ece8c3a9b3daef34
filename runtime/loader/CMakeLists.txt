# libvortex.a: a stub for each function of libvortex.so, and the code that loads it. It needs only
# the C library.

add_custom_command(OUTPUT Functions.inc Stubs.ll
  COMMAND "${CMAKE_COMMAND}" "-DNM=${VXCC_BUILD_TOOLS}/bin/llvm-nm"
          "-DOBJECTS=$<FILTER:$<TARGET_OBJECTS:vx-runtime>,EXCLUDE,\\.pch$>"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/WriteStubs.cmake"
  DEPENDS vx-runtime $<TARGET_OBJECTS:vx-runtime> WriteStubs.cmake Stubs.ll.in VERBATIM)
set(CMAKE_INCLUDE_CURRENT_DIR ON)

add_library(vx-runtime-directory OBJECT Directory.cpp Functions.inc)

# The IR is final: LLVM's passes would only add time to the build.
add_custom_command(OUTPUT Stubs.o
  COMMAND "${CMAKE_C_COMPILER}" --target=${VXCC_TRIPLE} -O2 -Xclang -disable-llvm-passes -fPIC
          -Wno-override-module -c Stubs.ll -o Stubs.o
  DEPENDS Stubs.ll VERBATIM)

add_library(vortex-static STATIC Loader.cpp StandIns.cpp Functions.inc Stubs.o)
set_target_properties(vortex-static PROPERTIES
  OUTPUT_NAME vortex CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(vortex-static PRIVATE -fno-exceptions)
set(built "${PROJECT_BINARY_DIR}/lib")
set(installed "${CMAKE_INSTALL_PREFIX}/lib")
# A package goes to other machines, where anyone might own the folders that it was made in.
if(SKBUILD)
  set(built "")
  set(installed "$ORIGIN/vxcc-lib")
endif()
set_source_files_properties(Loader.cpp PROPERTIES COMPILE_DEFINITIONS
  "VXCC_BUILD_LIBRARY_DIR=\"${built}\";VXCC_INSTALL_LIBRARY_DIR=\"${installed}\"")
target_link_libraries(vortex-static PUBLIC vx-public-headers ${CMAKE_DL_LIBS})
add_dependencies(vortex-static vortex-shared)
vx_ship(vortex-static)
