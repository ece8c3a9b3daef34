add_library(vx-isa OBJECT AlignmentCheck.cpp Fault.cpp ImageReader.cpp ImageWriter.cpp)
add_library(vx-instructions OBJECT Disassembler.cpp Instruction.cpp)
