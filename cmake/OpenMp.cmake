# lib/libomp.so, LLVM's OpenMP library, and lib/vxcc/openmp.so, by which the linker scripts name it.
#
# A program that GCC has linked has no run path to lib/. But the linker records the whole path of a
# library that has no name inside, and this one is a filter: the dynamic loader takes each of its
# functions from libomp.so instead.

vx_take_files("${PROJECT_BINARY_DIR}/lib" lib libomp.so)
install(FILES "${PROJECT_BINARY_DIR}/lib/libomp.so" DESTINATION lib)

execute_process(
  COMMAND "${VXCC_BUILD_TOOLS}/bin/llvm-nm" --dynamic --defined-only "${PROJECT_BINARY_DIR}/lib/libomp.so"
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] [A-Za-z0-9_]+@@" functions "${symbols}")
# The library looks for a tool by a name that it defines too.
list(FILTER functions EXCLUDE REGEX " ompt_")
list(TRANSFORM functions REPLACE " . (.+)@@" "void \\1(void) {}\n")
list(JOIN functions "" source)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/driver/OpenMp.c" CONTENT "${source}")

add_library(vx-openmp MODULE "${PROJECT_BINARY_DIR}/driver/OpenMp.c")
# The functions are asked for by their version, which libomp.so calls VERSION.
set(versions "${PROJECT_BINARY_DIR}/driver/OpenMp.map")
file(CONFIGURE OUTPUT "${versions}" CONTENT "VERSION { global: *; };\n")
target_link_options(vx-openmp PRIVATE LINKER:--filter=libomp.so "LINKER:--version-script=${versions}")
set_target_properties(vx-openmp PROPERTIES PREFIX "" OUTPUT_NAME openmp
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/vxcc"
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/..")
install(TARGETS vx-openmp LIBRARY DESTINATION lib/vxcc)
