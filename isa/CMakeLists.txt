add_library(vx-isa OBJECT Fault.cpp ImageReader.cpp ImageWriter.cpp)
