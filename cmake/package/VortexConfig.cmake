# find_package(Vortex) gives
#   Vortex::vortex, Vortex::vortex_static   the runtime, with vortex.h and vortex2.h
#   Vortex::vxcc                            the compiler
#   vortex_add_image(NAME SOURCE [FLAG...]) a target that compiles SOURCE to NAME.vxbin
#   vortex_add_kernel_test(NAME SOURCE...)  a CUDA program with its regression tests
#   Vortex::ops                             the operator library, with cuBLAS, cuFFT, cuRAND and CUDA's headers
#   vortex_add_operator(NAME [FLAG...])     a library with the operator in the current folder

get_filename_component(Vortex_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(TARGET Vortex::vortex)
  return()
endif()

add_executable(Vortex::vxcc IMPORTED)
set_target_properties(Vortex::vxcc PROPERTIES IMPORTED_LOCATION "${Vortex_ROOT_DIR}/bin/vxcc")

add_library(Vortex::vortex SHARED IMPORTED)
set_target_properties(Vortex::vortex PROPERTIES
  IMPORTED_LOCATION "${Vortex_ROOT_DIR}/lib/libvortex.so"
  INTERFACE_INCLUDE_DIRECTORIES "${Vortex_ROOT_DIR}/include")

# The static library loads the shared one, which it finds along the program's run path.
add_library(Vortex::vortex_static STATIC IMPORTED)
set_target_properties(Vortex::vortex_static PROPERTIES
  IMPORTED_LOCATION "${Vortex_ROOT_DIR}/lib/libvortex.a"
  INTERFACE_INCLUDE_DIRECTORIES "${Vortex_ROOT_DIR}/include"
  INTERFACE_LINK_LIBRARIES dl
  INTERFACE_LINK_OPTIONS "LINKER:-rpath,${Vortex_ROOT_DIR}/lib")

add_library(Vortex::ops SHARED IMPORTED)
set_target_properties(Vortex::ops PROPERTIES
  IMPORTED_LOCATION "${Vortex_ROOT_DIR}/lib/libvxops.so"
  INTERFACE_INCLUDE_DIRECTORIES "${Vortex_ROOT_DIR}/cuda/include"
  INTERFACE_COMPILE_FEATURES cxx_std_17
  INTERFACE_LINK_LIBRARIES Vortex::vortex)
include("${CMAKE_CURRENT_LIST_DIR}/VortexKernelTests.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/VortexOperators.cmake")

function(vortex_add_image name source)
  get_filename_component(source "${source}" ABSOLUTE)
  set(image "${CMAKE_CURRENT_BINARY_DIR}/${name}.vxbin")
  add_custom_command(OUTPUT "${image}"
    COMMAND Vortex::vxcc --device-only ${ARGN} -MD -MF "${image}.d" -o "${image}" "${source}"
    DEPENDS "${source}" DEPFILE "${image}.d" VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${image}")
endfunction()
