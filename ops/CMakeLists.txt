# libvxops.a and libvxops.so, each with the framework, all operators, and the covers that
# stand in for NVIDIA's libraries.

include("${PROJECT_SOURCE_DIR}/cmake/package/VortexOperators.cmake")

add_library(vxops-headers INTERFACE)
target_include_directories(vxops-headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_link_libraries(vxops-headers INTERFACE vx-public-headers)
vx_ship_directory(vxops-shipped-headers "${CMAKE_CURRENT_SOURCE_DIR}/include" cuda/include)

file(GLOB sources CONFIGURE_DEPENDS framework/*.cpp cu*/*.cpp)
add_library(vxops-host OBJECT ${sources} ../support/LaterLibstdcxx.cpp)
target_link_libraries(vxops-host PRIVATE vxops-headers)
# C callers may pass any int for an enum.
target_compile_options(vxops-host PRIVATE -fno-sanitize=enum)

add_library(vxops-static STATIC)
add_library(vxops-shared SHARED)
set(libraries vxops-static vxops-shared)
foreach(library IN LISTS libraries)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:vxops-host>)
  target_link_libraries(${library} PUBLIC vxops-headers)
  add_dependencies(${library} vxops-shipped-headers)
endforeach()
target_link_libraries(vxops-static PUBLIC vortex-static)
target_link_libraries(vxops-shared PUBLIC vortex-shared)
# Users' operators trade C++ objects with it, so it shares their C++ library.
target_link_libraries(vxops-shared PRIVATE "${VXCC_LLVM}/lib/libstdc++.so.6")
target_link_options(vxops-shared PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(${libraries} PROPERTIES OUTPUT_NAME vxops)
# The second folder is for when it is opened as cuda/lib64/libcublas.so.12.
set_target_properties(vxops-shared PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/../../lib")
vx_ship(${libraries})
# Triton opens this name, which in cuda/lib64 is a linker script.
vx_add_other_name(libcublas.so vxops-shared lib/vxcc)
install(TARGETS libcublas.so LIBRARY DESTINATION lib/vxcc)

# What vortex_add_operator does in this tree. The folder's .h and .def files are its public headers.
function(vx_add_built_in_operator name)
  vortex_compile_operator(objects vxcc "-I${PROJECT_SOURCE_DIR}/ops/include"
                          -Wall -Wextra -Werror all-warnings ${ARGN})
  set(host_sources ${objects})
  list(FILTER host_sources INCLUDE REGEX "\\.cpp$")
  list(FILTER objects EXCLUDE REGEX "\\.cpp$")
  target_sources(vxops-host PRIVATE ${host_sources})

  file(GLOB headers CONFIGURE_DEPENDS *.h *.def)
  foreach(header IN LISTS headers)
    get_filename_component(file "${header}" NAME)
    configure_file("${header}" "${PROJECT_BINARY_DIR}/cuda/include/vxops/${file}" COPYONLY)
  endforeach()
  install(FILES ${headers} DESTINATION cuda/include/vxops)

  add_custom_target(vxops-${name} DEPENDS ${objects})
  add_dependencies(vxops-${name} vxcc cuda-headers device-library)
  foreach(library IN LISTS libraries)
    target_sources(${library} PRIVATE ${objects})
    add_dependencies(${library} vxops-${name})
  endforeach()
endfunction()

# Each folder with a CMakeLists.txt is an operator.
file(GLOB operators CONFIGURE_DEPENDS operators/*/CMakeLists.txt)
foreach(operator IN LISTS operators)
  get_filename_component(folder "${operator}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
