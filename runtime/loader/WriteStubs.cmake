# cmake -DNM=... -DLIBRARY=libvortex.so -DOUTPUT=Stubs.ll -P WriteStubs.cmake
# Writes a stub for each function that the library exports.

execute_process(COMMAND "${NM}" --dynamic --defined-only --format=posix "${LIBRARY}"
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
# T is a function, and i an indirect one.
string(REGEX MATCHALL "[A-Za-z0-9_]+ [Ti] " names "${symbols}")
list(TRANSFORM names REPLACE " .*" "")

set(count 0)
set(name_bytes 1)
foreach(name IN LISTS names)
  string(APPEND stubs "
define weak protected void @${name}(ptr nest %unused, ...) \"thunk\" {
  %slot = getelementptr ptr, ptr @__vx_function_slots, i64 ${count}
  musttail call void (ptr, ...) @forward(ptr nest %slot, ...)
  ret void
}
")
  string(APPEND name_list "${name}\\00")
  string(LENGTH "${name}" length)
  math(EXPR name_bytes "${name_bytes} + ${length} + 1")
  math(EXPR count "${count} + 1")
endforeach()

configure_file("${CMAKE_CURRENT_LIST_DIR}/Stubs.ll.in" "${OUTPUT}")
