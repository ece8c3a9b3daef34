# vortex_add_kernel_test(NAME SOURCE... [EXPECTED file] [FLAGS flag...] [ARGS argument...]
#                        [MAX_INSTRUCTIONS count] [MAX_CYCLES count] [SKIP backends|vxcheck...]
#                        [ENVIRONMENT name=value...] [LABELS label...])
#
# Builds a CUDA program as the target NAME, and adds these tests:
#
#   NAME.output        it exits with 0 on simx, and prints the expected file if there is one
#   NAME.backends      it prints the same on rtlsim as on simx
#   NAME.vxcheck       vxcheck finds nothing
#   NAME.instructions  its kernels take at most so many warp instructions
#   NAME.cycles        they take at most so many cycles on rtlsim

function(vortex_build_program name program sources flags)
  set(toolchain "$<TARGET_FILE:Vortex::vxcc>" "$<TARGET_FILE_DIR:Vortex::vxcc>/../lib/vxcc/device.bc")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE)
    list(LENGTH objects number)
    set(object "${program}.${number}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND Vortex::vxcc -lineinfo ${flags} -MD -MF "${object}.d" -c "${source}" -o "${object}"
      DEPENDS "${source}" ${toolchain} DEPFILE "${object}.d" VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  add_custom_command(OUTPUT "${program}"
    COMMAND Vortex::vxcc -lineinfo ${objects} ${flags} -o "${program}" DEPENDS ${objects} VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${program}")
endfunction()

function(vortex_add_kernel_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPECTED;MAX_INSTRUCTIONS;MAX_CYCLES"
                        "FLAGS;ARGS;SKIP;ENVIRONMENT;LABELS")
  if(NOT arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "vortex_add_kernel_test(${name}) needs a source file, and a value after "
                        "each keyword")
  endif()
  set(program "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}")
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/programs")
  set(objects "")
  vortex_build_program(${name} "${program}" "${arg_UNPARSED_ARGUMENTS}" "${arg_FLAGS}")

  # For each test, what comes before the program in its command.
  set(tools "$<TARGET_FILE_DIR:Vortex::vxcc>")
  set(compare "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compare-output")
  set(output "")
  if(arg_EXPECTED)
    get_filename_component(expected "${arg_EXPECTED}" ABSOLUTE)
    set(output "${compare}" "${expected}")
  endif()
  set(backends "${compare}" --backends)
  set(vxcheck "${tools}/vxcheck")
  set(instructions "${tools}/vxprof" --max-instructions "${arg_MAX_INSTRUCTIONS}")
  set(cycles "${CMAKE_COMMAND}" -E env VORTEX_DRIVER=rtlsim
             "${tools}/vxprof" --max-cycles "${arg_MAX_CYCLES}")

  set(kinds backends vxcheck)
  foreach(kind IN LISTS arg_SKIP)
    if(NOT kind IN_LIST kinds)
      message(FATAL_ERROR "vortex_add_kernel_test(${name}): SKIP takes backends and vxcheck, "
                          "not '${kind}'")
    endif()
    list(REMOVE_ITEM kinds ${kind})
  endforeach()
  if(DEFINED arg_MAX_INSTRUCTIONS)
    list(APPEND kinds instructions)
  endif()
  if(DEFINED arg_MAX_CYCLES)
    list(APPEND kinds cycles)
  endif()

  foreach(kind IN ITEMS output ${kinds})
    add_test(NAME ${name}.${kind} COMMAND ${${kind}} "${program}" ${arg_ARGS}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_property(TEST ${name}.${kind} PROPERTY LABELS ${kind} ${arg_LABELS})
    set_property(TEST ${name}.${kind} PROPERTY ENVIRONMENT VORTEX_DRIVER=simx ${arg_ENVIRONMENT})
  endforeach()
endfunction()
