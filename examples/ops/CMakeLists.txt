cmake_minimum_required(VERSION 3.21)
project(softshrink LANGUAGES CXX)
find_package(Vortex REQUIRED)

vortex_add_operator(softshrink)

enable_testing()
add_executable(check tests/check.cpp)
target_link_libraries(check PRIVATE softshrink)
add_test(NAME check COMMAND check)
