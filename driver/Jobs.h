// The steps of a build, all chosen before the first is taken.
#pragma once

#include "driver/Options.h"
#include "support/tool/Process.h"

#include "llvm/ADT/Twine.h"

#include <functional>

namespace vx {

class JobList {
public:
  using Work = std::function<llvm::Error()>;

  /// `lines` is what -v prints.
  void add(Arguments lines, Work work);
  void addCommand(const Command &command);
  /// Work inside the driver, which prints as "(name) ARGUMENT... -o OUTPUT".
  void addStep(llvm::StringRef name, Arguments arguments, const std::string &output, Work work);

  /// Marks a file as the user's output, which a failed build must not leave behind.
  std::string claim(std::string path);

  /// Takes the steps, or prints them, or both, as the options say.
  llvm::Error run(const Options &options) const;

private:
  struct Job {
    Arguments lines;
    Work work;
  };

  std::vector<Job> jobs;
  Arguments outputs;
};

/// Prints a line as -v does.
void printStep(const llvm::Twine &line);

} // namespace vx
