# libvortex.so, with both Vortex APIs and the CUDA APIs.

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp compile/*.cpp cuda/*.cpp vortex/*.cpp
     ../support/Encoding.cpp ../support/HostStack.cpp ../support/Messages.cpp
     ../support/PythonStack.cpp)
add_library(vx-runtime OBJECT ${sources})
set_target_properties(vx-runtime PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# C callers may pass any int for an enum.
target_compile_options(vx-runtime PRIVATE -fno-sanitize=enum)
target_compile_definitions(vx-runtime PRIVATE VXCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(vx-runtime PUBLIC vx-public-headers Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(vx-runtime PRIVATE ${VXCC_STANDARD_HEADERS}
  cuda/Driver.h cuda/Runtime.h vortex/Device.h ../support/Messages.h ../support/Ranges.h)

add_library(vortex-shared SHARED)
target_link_libraries(vortex-shared PRIVATE vx-runtime vx-runtime-directory vx-isa
  PUBLIC vx-public-headers)
set_target_properties(vortex-shared PROPERTIES
  OUTPUT_NAME vortex LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
# A process may have other functions with CUDA's names, which the library's own calls must not
# reach. The device lasts as long as the process, so dlclose must leave the library.
target_link_options(vortex-shared PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
# A sanitizer's own symbols are left for the executable to define.
if(NOT VXCC_SANITIZE)
  target_link_options(vortex-shared PRIVATE LINKER:-z,defs)
endif()
vx_ship(vortex-shared)

add_subdirectory(loader)
add_subdirectory(upstream)
