// Separate compilation. An object made with -rdc carries its device code as bitcode, and calls a
// function named after its own id to register its kernels. The device link compiles all the bitcode
// into one image, and defines those functions.
#pragma once

#include "driver/Options.h"

namespace vx {

struct RelocatableUnit {
  std::string id;
  /// The object that it came from, for messages.
  std::string origin;
  std::string bitcode;
};

/// An id that differs between any two objects of a program, and is the same in every build.
std::string makeUnitId(const Options &options, const std::string &source);

std::string registrationFunction(llvm::StringRef id);

/// The bytes that an object holds in kBitcodeSection.
std::string packUnit(llvm::StringRef id, llvm::StringRef bitcode);

/// The objects and static libraries among the linker's inputs.
Arguments findStaticInputs(const Options &options, llvm::ArrayRef<Input> inputs);

/// The units in those files that no device link has yet dealt with.
llvm::Expected<std::vector<RelocatableUnit>> readUnlinkedUnits(const Arguments &files);

} // namespace vx
