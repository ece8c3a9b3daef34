// vxgdb: becomes gdb, with the extension that makes the device its second inferior.

#include "support/tool/Report.h"
#include "tools/common/Attach.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

#include <cerrno>
#include <cstring>

#include <unistd.h>

namespace vx::debug {
namespace {

constexpr const char *kGdb = "gdb-multiarch";

/// Returns only if it fails.
llvm::Error becomeGdb(llvm::ArrayRef<char *> usersArguments) {
  llvm::Expected<std::string> script = tools::findInLib("vxcc/gdb/start.py");
  if (!script)
    return script.takeError();
  // The first runs before gdb reads the program, and the second before the user's commands.
  std::vector<const char *> arguments = {kGdb, "-ix", script->c_str(), "-ex",
                                         "python vxgdb.connect()"};
  llvm::append_range(arguments, usersArguments);
  arguments.push_back(nullptr);
  execvp(kGdb, const_cast<char **>(arguments.data()));
  // A checkout has one of its own.
  if (errno == ENOENT) {
    llvm::SmallString<128> fetched = llvm::sys::path::parent_path(*script);
    llvm::sys::path::append(fetched, kGdb);
    execv(fetched.c_str(), const_cast<char **>(arguments.data()));
  }

  if (errno != ENOENT)
    return failure(llvm::Twine("cannot run ") + kGdb + ": " + std::strerror(errno));
  return failure(llvm::Twine(kGdb) + " is not on the PATH\n  note: on Debian or Ubuntu, " +
                 "`sudo apt install gdb-multiarch` installs it; elsewhere, give that name to a " +
                 "gdb 13 or later that has Python and RISC-V");
}

} // namespace
} // namespace vx::debug

int main(int argc, char **argv) {
  return vx::reportOutcome("vxgdb", vx::debug::becomeGdb({argv + 1, argv + argc}));
}
