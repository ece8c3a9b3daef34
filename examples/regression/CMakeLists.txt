# A project to copy. docs/regression.md says how to run it.
cmake_minimum_required(VERSION 3.21)
project(regression LANGUAGES NONE)

find_package(Vortex REQUIRED)
enable_testing()

# The budgets are a tenth above what vxprof counts.
vortex_add_kernel_test(histogram histogram.cu EXPECTED histogram.expected
                       MAX_INSTRUCTIONS 3400 MAX_CYCLES 4000)
