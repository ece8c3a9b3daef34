add_executable(vx-opt main.cpp)
target_link_libraries(vx-opt PRIVATE vx-isa vx-passes)
set_target_properties(vx-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
