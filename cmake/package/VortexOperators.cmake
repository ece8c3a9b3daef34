# vortex_add_operator(NAME [FLAG...]) builds the operator in the current source folder, from all its
# .cu and .cpp files. The flags go to vxcc, and so does the variable VXCC_VORTEX, as --vortex.
#
# In a project of its own, the result is the shared library target NAME, in libNAME.so. A program
# links that, and other languages load it with vxops_load. In vxcc's tree the operator joins libvxops.

# Compiles the folder's CUDA files, and lists their objects and its C++ files in `result`. An object
# holds the compiler's work, so it depends on that and on what it links into every image.
function(vortex_compile_operator result compiler)
  set(toolchain "$<TARGET_FILE:${compiler}>")
  foreach(part IN ITEMS device.bc image.ld start.o)
    list(APPEND toolchain "$<TARGET_FILE_DIR:${compiler}>/../lib/vxcc/${part}")
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB kernels CONFIGURE_DEPENDS *.cu)
  if(NOT sources AND NOT kernels)
    message(FATAL_ERROR "vortex_add_operator: ${CMAKE_CURRENT_SOURCE_DIR} has no .cu or .cpp file")
  endif()
  if(VXCC_VORTEX)
    set(target "--vortex=${VXCC_VORTEX}")
  else()
    set(target "")
  endif()
  foreach(kernel IN LISTS kernels)
    get_filename_component(name "${kernel}" NAME)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND ${compiler} -std=c++20 -O2 -fPIC ${target} ${ARGN} -MD -MF "${object}.d"
              -c "${kernel}" -o "${object}"
      # The object must not tell a program that links it where this vxcc's runtime is, since the
      # library may be installed elsewhere.
      COMMAND "${CMAKE_OBJCOPY}" --redefine-sym=__vx_library_dir=__vx_operator_origin "${object}"
      DEPENDS "${kernel}" ${toolchain} DEPFILE "${object}.d"
      COMMENT "Compiling ${name} with vxcc" VERBATIM)
    list(APPEND sources "${object}")
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

function(vortex_add_operator name)
  if(COMMAND vx_add_built_in_operator)
    vx_add_built_in_operator(${name} ${ARGN})
    return()
  endif()
  vortex_compile_operator(sources Vortex::vxcc ${ARGN})
  add_library(${name} SHARED ${sources})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${name} PUBLIC Vortex::ops)
  target_link_options(${name} PRIVATE LINKER:-z,defs)
endfunction()
