// Makes the notes of isa/image/Notes.h. Each fact is marked in the IR at the last step that knows
// it, and the marks are collected from the finished machine code.
#pragma once

#include "passes/Passes.h"

namespace llvm {
class Function;
class MachineFunction;
} // namespace llvm

namespace vx {

/// The copies of whole objects, and the functions of the heap and of atomics. Must come before the
/// optimiser takes them apart.
PassFunction noteCopiesAndCalls;
/// The `if` around a barrier. Must come before any step merges blocks.
PassFunction noteBarrierGuards;
/// Where threads meet, and which accesses the optimiser has moved. Needs the line tables, and must
/// come before lanes are scheduled.
PassFunction noteSource;
/// The shared variable that each access is meant for. Must come before they are laid out.
PassFunction noteSharedVariables;

/// Gives the program's variables a first value that the optimiser cannot see through.
PassFunction hideUnsetValues;
/// What is left of those values after the optimiser. Must come at once after it.
PassFunction noteUnsetValues;
/// The local variables that have stayed in memory. Must come after the last SROA.
PassFunction noteUnsetVariables;

/// What becomes of the value of each load, once LLVM has expanded the atomics.
void noteUsesOfLoads(llvm::Function &function);

/// Labels the instructions that have notes, and appends those.
void collectNotes(llvm::MachineFunction &function, std::vector<LabelledNote> &notes);

} // namespace vx
