# libvortex.a and libvortex.so, each with both Vortex APIs and the CUDA APIs.

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp vortex/*.cpp cuda/*.cpp ../support/Messages.cpp)
add_library(vx-runtime OBJECT ${sources})
set_target_properties(vx-runtime PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# C callers may pass any int for an enum.
target_compile_options(vx-runtime PRIVATE -fno-sanitize=enum)
target_compile_definitions(vx-runtime PRIVATE VXCC_VERSION="${PROJECT_VERSION}")
set_source_files_properties(vortex/BackendLoader.cpp PROPERTIES COMPILE_DEFINITIONS
  "VXCC_BUILD_LIBRARY_DIR=\"${PROJECT_BINARY_DIR}/lib\";VXCC_INSTALL_LIBRARY_DIR=\"${CMAKE_INSTALL_PREFIX}/lib\"")

target_link_libraries(vx-runtime PRIVATE vx-public-headers)

add_library(vortex-static STATIC)
add_library(vortex-shared SHARED)
foreach(library vortex-static vortex-shared)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:vx-runtime> $<TARGET_OBJECTS:vx-isa>)
  target_link_libraries(${library} PUBLIC vx-public-headers Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME vortex)
endforeach()
# A process may have other functions with CUDA's names, such as TileLang's stubs. Calls from a shared
# library that holds this runtime must reach this one, so its API is bound at the link.
add_custom_command(TARGET vortex-static POST_BUILD
  COMMAND "${VXCC_LLVM_ROOT}/bin/llvm-objcopy" --wildcard "--set-symbol-visibility=cu*=protected"
          "--set-symbol-visibility=__cuda*=protected" $<TARGET_FILE:vortex-static>
  VERBATIM)
target_link_options(vortex-shared PRIVATE LINKER:-Bsymbolic-functions
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
# A sanitizer's own symbols are left for the executable to define.
if(NOT VXCC_SANITIZE)
  target_link_options(vortex-shared PRIVATE LINKER:-z,defs)
endif()
set_target_properties(vortex-shared PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")

vx_ship(vortex-static vortex-shared)
