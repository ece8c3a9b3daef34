# libvortex.a: a stub for each function of libvortex.so, and the code that loads it. It needs only
# the C library.

add_custom_command(OUTPUT Stubs.ll
  COMMAND "${CMAKE_COMMAND}" "-DNM=${VXCC_LLVM_ROOT}/bin/llvm-nm"
          "-DLIBRARY=$<TARGET_FILE:vortex-shared>" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/Stubs.ll"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/WriteStubs.cmake"
  DEPENDS vortex-shared WriteStubs.cmake Stubs.ll.in VERBATIM)
add_custom_command(OUTPUT Stubs.o
  COMMAND "${VXCC_LLVM_ROOT}/bin/clang" -O2 -Xclang -disable-llvm-passes -fPIC -Wno-override-module
          -c Stubs.ll -o Stubs.o
  DEPENDS Stubs.ll VERBATIM)

add_library(vortex-static STATIC Loader.cpp StandIns.cpp Stubs.o)
set_target_properties(vortex-static PROPERTIES
  OUTPUT_NAME vortex CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(vortex-static PRIVATE -fno-exceptions)
set_source_files_properties(Loader.cpp PROPERTIES COMPILE_DEFINITIONS
  "VXCC_BUILD_LIBRARY_DIR=\"${PROJECT_BINARY_DIR}/lib\";VXCC_INSTALL_LIBRARY_DIR=\"${CMAKE_INSTALL_PREFIX}/lib\"")
target_link_libraries(vortex-static PUBLIC vx-public-headers ${CMAKE_DL_LIBS})
vx_ship(vortex-static)
