// Chooses the jobs of a build. They refer to `invocation`, which must outlive them.
#pragma once

#include "driver/Invocation.h"
#include "driver/Jobs.h"

namespace vx {

/// All that the options ask for.
llvm::Error planJobs(Invocation &invocation, JobList &jobs);

// The parts of that, for the drivers of other languages.

/// From a module of NVVM IR to `output`, which is what the options' `deviceOutput` says.
void planDeviceCode(Invocation &invocation, JobList &jobs, const std::string &module,
                    const std::string &output);

/// Compiles the sources among the inputs and links any relocatable device code. Returns what the
/// host's linker then has to be given.
llvm::Expected<std::vector<Input>> planLinkerInputs(Invocation &invocation, JobList &jobs);

/// An object file that holds a kernel image under the name `symbol`.
Input planImageObject(Invocation &invocation, JobList &jobs, const std::string &image,
                      const std::string &symbol);

/// A static library of the objects among the inputs, and of the members of the archives.
void planArchive(Invocation &invocation, JobList &jobs, llvm::ArrayRef<Input> inputs,
                 const std::string &library);

/// The suffix of what --device-only writes.
std::string deviceOutputSuffix(const Options &options);

/// The program that a link makes.
std::string programPath(const Options &options);

/// Becomes that program, so that its exit status and its signals are the user's.
llvm::Error runProgram(const Options &options);

} // namespace vx
