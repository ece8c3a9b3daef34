# cmake -DNM=... -DOBJECTS=... -P WriteStubs.cmake
# For each function with a C name in the runtime's objects, writes a line of Functions.inc and a stub
# of Stubs.ll, in the current folder.

execute_process(COMMAND "${NM}" --extern-only --defined-only --format=posix ${OBJECTS}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
# T is a function, and i an indirect one.
string(REGEX MATCHALL "\n[A-Za-z0-9_]+ [Ti] " names "${symbols}")
list(TRANSFORM names REPLACE "\n| .*" "")
list(FILTER names EXCLUDE REGEX "^_Z")
list(SORT names)

set(slot 0)
foreach(name IN LISTS names)
  string(APPEND lines "VX_FUNCTION(${name})\n")
  # With NVIDIA's static runtime in the link too, this one clashes. Else that would get all the calls.
  set(linkage weak)
  if(name STREQUAL "__cudaRegisterFatBinary")
    set(linkage external)
  endif()
  string(APPEND stubs "
define ${linkage} protected void @${name}(ptr nest %unused, ...) \"thunk\" {
  %slot = getelementptr ptr, ptr @__vx_function_slots, i64 ${slot}
  musttail call void (ptr, ...) @forward(ptr nest %slot, ...)
  ret void
}
")
  math(EXPR slot "${slot} + 1")
endforeach()

file(CONFIGURE OUTPUT Functions.inc CONTENT "${lines}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/Stubs.ll.in" Stubs.ll)
