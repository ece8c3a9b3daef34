# Functions that turn the RTL, in a given size, into C++ models and backends.

# vx_rtl_configure(FOLDER [CORES n] [WARPS n] [LANES n] [SHARED_KIB n] [ICACHE_KIB n] [DCACHE_KIB n]
# [L2_KIB n]): checks a size, whose defaults are the VXCC_RTL_ variables, and writes it to FOLDER.
# FOLDER/sources.f then lists the whole design for any tool that takes -f.
function(vx_rtl_configure folder)
  # Each with its least and greatest value. All but the number of cores are powers of two.
  set(ranges CORES 1 8  WARPS 2 32  LANES 2 32  SHARED_KIB 1 256
             ICACHE_KIB 1 512  DCACHE_KIB 1 512  L2_KIB 1 512)
  while(ranges)
    list(POP_FRONT ranges name least greatest)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "${name}" "")
    set(value "${VXCC_RTL_${name}}")
    if(DEFINED arg_${name})
      set(value "${arg_${name}}")
    endif()
    if(NOT value MATCHES "^[1-9][0-9]*$" OR value LESS least OR value GREATER greatest)
      message(FATAL_ERROR
              "VXCC_RTL_${name} is '${value}', but must be from ${least} to ${greatest}")
    endif()
    math(EXPR lower_bits "${value} & (${value} - 1)")
    if(lower_bits AND NOT name STREQUAL "CORES")
      message(FATAL_ERROR "VXCC_RTL_${name} is ${value}, but must be a power of two")
    endif()
    set(${name} ${value})
  endwhile()

  set(rtl "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  configure_file("${rtl}/common/vx_config_pkg.sv.in" "${folder}/vx_config_pkg.sv" @ONLY)
  configure_file("${rtl}/sim/Config.h.in" "${folder}/Config.h" @ONLY)

  set(lines "-I${rtl}/common" "${folder}/vx_config_pkg.sv" ${VXCC_RTL_SOURCES})
  list(JOIN lines "\"\n\"" lines)
  file(CONFIGURE OUTPUT "${folder}/sources.f" CONTENT "\"${lines}\"\n" @ONLY)
endfunction()

# vx_rtl_model(NAME FOLDER TOP CLASS [FLAGS...]): the library NAME, with the C++ class CLASS for the
# module in the file TOP, in the size that FOLDER holds.
function(vx_rtl_model name folder top class)
  set(rtl "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.verilated")
  get_filename_component(module "${top}" NAME_WE)
  # Loops over lanes stay loops, and wide values stay arrays, which keeps the C++ small.
  add_custom_command(OUTPUT "${output}/Hot.cpp" "${output}/Cold.cpp" "${output}/${class}.h"
    COMMAND "${VXCC_VERILATOR}" --cc -O3 --assert --x-assign fast --unroll-count 4 --expand-limit 4
            --output-split-cfuncs 2000 -Wno-fatal -Wno-lint --no-skip-identical --Mdir "${output}"
            --prefix ${class} --top-module ${module} -f "${folder}/sources.f" "${top}" ${ARGN}
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${output}" -P "${rtl}/generate/JoinModel.cmake"
    DEPENDS vx-isa-package ${VXCC_RTL_SOURCES} "${rtl}/common/vx_assert.svh" "${top}"
            "${folder}/vx_config_pkg.sv" "${VXCC_BUILD_TOOLS}/fetched"
    COMMENT "Verilating ${name}" VERBATIM)

  add_library(${name} STATIC "${output}/Hot.cpp" "${output}/Cold.cpp" "${output}/${class}.h")
  set_source_files_properties("${output}/Cold.cpp" PROPERTIES COMPILE_OPTIONS -O0)
  # Verilator's helpers for wide values shrink a lot once their widths are known.
  set_source_files_properties("${output}/Hot.cpp" PROPERTIES
                              COMPILE_OPTIONS "-mllvm;-inline-threshold=2000")
  target_compile_options(${name} PRIVATE -w -fvisibility=hidden)
  target_include_directories(${name} SYSTEM PUBLIC "${output}")
  target_link_libraries(${name} PUBLIC vx-verilator-runtime)
endfunction()

# vx_rtl_backend(NAME FOLDER): the backend library NAME, in the size that FOLDER holds.
function(vx_rtl_backend name folder)
  set(sim "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sim")
  foreach(part core uncore)
    vx_rtl_model(${name}-${part} "${folder}" "${sim}/vx_${part}_harness.sv" V${part}
                 --timescale 1ps/1ps --trace-fst --trace-max-width 2048 --no-trace-params)
  endforeach()
  add_library(${name} SHARED "${sim}/Chip.cpp" "${sim}/Gpu.cpp")
  target_compile_options(${name} PRIVATE -fvisibility=hidden)
  target_include_directories(${name} PRIVATE "${folder}")
  target_link_libraries(${name} PRIVATE ${name}-core ${name}-uncore vx-rtl-backend vx-rtl-host
                                        vx-isa vx-instructions)
  vx_keep_cxx_private(${name})
endfunction()
