# Picks the pinned compilers before project() looks for them. vxcc is built with the Clang that it
# drives, against a C library old enough for the result to run on other machines.

cmake_host_system_information(RESULT build_processor QUERY OS_PLATFORM)
set(VXCC_PROCESSOR "${build_processor}" CACHE STRING
    "The processor of the host; for another than this machine's, only the runtime and simx are built")

# vx_fetch_tools(SET...): see scripts/fetch-tools, which must not see pip's isolated environment.
function(vx_fetch_tools)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=PYTHONPATH
            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/fetch-tools" ${ARGN}
    COMMAND_ERROR_IS_FATAL ANY)
  foreach(set IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
                 "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/tools/${set}.txt")
  endforeach()
endfunction()

vx_fetch_tools(build)

# Every build folder has them in the same place, and so shares ccache's entries with the others.
set(VXCC_TOOLS "${CMAKE_BINARY_DIR}/toolchain")
if(NOT EXISTS "${VXCC_TOOLS}")
  file(CREATE_LINK "${CMAKE_SOURCE_DIR}/build/toolchain" "${VXCC_TOOLS}" SYMBOLIC)
endif()
set(VXCC_BUILD_TOOLS "${VXCC_TOOLS}/build")
set(target_files "${VXCC_BUILD_TOOLS}")
if(NOT VXCC_PROCESSOR STREQUAL build_processor)
  vx_fetch_tools(${VXCC_PROCESSOR})
  set(target_files "${VXCC_TOOLS}/${VXCC_PROCESSOR}")
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR ${VXCC_PROCESSOR})
endif()

set(VXCC_TRIPLE ${VXCC_PROCESSOR}-conda-linux-gnu)
set(CMAKE_SYSROOT "${target_files}/${VXCC_TRIPLE}/sysroot")
set(CMAKE_C_COMPILER "${VXCC_BUILD_TOOLS}/bin/clang" CACHE FILEPATH "C compiler" FORCE)
set(CMAKE_CXX_COMPILER "${VXCC_BUILD_TOOLS}/bin/clang++" CACHE FILEPATH "C++ compiler" FORCE)
foreach(language IN ITEMS C CXX)
  set(CMAKE_${language}_COMPILER_TARGET ${VXCC_TRIPLE})
  set(CMAKE_${language}_COMPILER_EXTERNAL_TOOLCHAIN "${target_files}")
endforeach()
foreach(kind IN ITEMS EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
endforeach()
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")

# With a base directory, checkouts in different places share one cache.
set(CMAKE_CXX_COMPILER_LAUNCHER
    env "CCACHE_BASEDIR=${CMAKE_SOURCE_DIR}" CCACHE_NOHASHDIR=1 "${VXCC_BUILD_TOOLS}/bin/ccache")
