add_library(vx-isa OBJECT Fault.cpp)
