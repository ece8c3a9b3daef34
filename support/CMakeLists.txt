add_library(vx-support STATIC
  CacheDirectory.cpp Encoding.cpp HostStack.cpp Messages.cpp PythonStack.cpp)
target_link_libraries(vx-support PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(vx-support PROPERTIES CXX_VISIBILITY_PRESET hidden)

# For the commands. It stands on LLVM, so nothing that runs inside a user's program may link it.
add_library(vx-tool-support STATIC
  tool/CacheKeys.cpp tool/Files.cpp tool/Installation.cpp tool/MakeRules.cpp tool/Process.cpp
  tool/Report.cpp)
target_link_libraries(vx-tool-support PUBLIC vx::llvm)
