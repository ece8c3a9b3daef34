# A kernel image, and a C program that runs it through Vortex's own API:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<vxcc> && cmake --build build
#   build/squares build/kernels.vxbin
cmake_minimum_required(VERSION 3.21)
project(squares LANGUAGES C)
find_package(Vortex REQUIRED)

vortex_add_image(kernels kernels.cu)
add_executable(squares main.c)
target_link_libraries(squares PRIVATE Vortex::vortex)
