# lib/llvm, the part of stock LLVM that vxcc ships and drives, and the targets vx::llvm and vx::clang
# for its shared libraries. Those are for the tool side only.

set(VXCC_LLVM "${PROJECT_BINARY_DIR}/lib/llvm")

# vx_take_files(DESTINATION FOLDER PATTERN...): shares files of the build tools with a folder of the
# build; a lone * takes the whole tree. None is a symbolic link, of which a wheel would hold a copy.
function(vx_take_files destination folder)
  set(from "${VXCC_BUILD_TOOLS}/${folder}")
  set(search GLOB)
  if(ARGN STREQUAL "*")
    set(search GLOB_RECURSE)
  endif()
  list(TRANSFORM ARGN PREPEND "${from}/" OUTPUT_VARIABLE patterns)
  file(${search} files RELATIVE "${from}" ${patterns})
  foreach(file IN LISTS files)
    file(REAL_PATH "${from}/${file}" original)
    cmake_path(GET file PARENT_PATH below)
    file(MAKE_DIRECTORY "${destination}/${below}")
    file(CREATE_LINK "${original}" "${destination}/${file}" COPY_ON_ERROR)
  endforeach()
endfunction()

vx_take_files("${VXCC_LLVM}/bin" bin clang clang++ ld.lld llvm-ar llvm-symbolizer)
vx_take_files("${VXCC_LLVM}/lib/clang/22/include" lib/clang/22/include *)
set(sanitizers asan* lsan* tsan* ubsan_standalone* profile* builtins*)
list(TRANSFORM sanitizers REPLACE ".+" "libclang_rt.\\0.a*")
vx_take_files("${VXCC_LLVM}/lib/clang/22/lib/linux" lib/clang/22/lib/linux ${sanitizers})
vx_take_files("${VXCC_LLVM}/lib" lib libLLVM.so.22.1 libclang-cpp.so.22.1
  libgcc_s.so.1 libiconv.so.2 libstdc++.so.6 libxml2.so.16 libz.so.1 libzstd.so.1)
install(DIRECTORY "${VXCC_LLVM}" DESTINATION lib USE_SOURCE_PERMISSIONS)

add_library(vx::llvm SHARED IMPORTED GLOBAL)
set_target_properties(vx::llvm PROPERTIES
  IMPORTED_LOCATION "${VXCC_LLVM}/lib/libLLVM.so.22.1"
  INTERFACE_INCLUDE_DIRECTORIES "${VXCC_BUILD_TOOLS}/include"
  # A process has one C++ library, LLVM's, whatever LD_LIBRARY_PATH leads to.
  INTERFACE_LINK_LIBRARIES "${VXCC_LLVM}/lib/libstdc++.so.6;${VXCC_LLVM}/lib/libgcc_s.so.1"
  INTERFACE_LINK_OPTIONS LINKER:--disable-new-dtags)

add_library(vx::clang SHARED IMPORTED GLOBAL)
set_target_properties(vx::clang PROPERTIES
  IMPORTED_LOCATION "${VXCC_LLVM}/lib/libclang-cpp.so.22.1" INTERFACE_LINK_LIBRARIES vx::llvm)
