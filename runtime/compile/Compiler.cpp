#include "runtime/compile/Compiler.h"

#include "runtime/common/OwnFolder.h"

#include <cstring>
#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace vx::compile {
namespace {

namespace fs = std::filesystem;

/// The inputs lie this deep, so that a header may be named ../x.h.
constexpr const char *kInputs = "in/in/in/in";

struct PrivateFolder {
  PrivateFolder() {
    std::string name = fs::absolute(fs::temp_directory_path() / "vxcc-XXXXXX");
    if (!mkdtemp(name.data()))
      throw fs::filesystem_error("cannot make a folder", name, {errno, std::generic_category()});
    path = name;
  }
  PrivateFolder(const PrivateFolder &) = delete;
  ~PrivateFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

void writeWhole(const fs::path &path, const std::string &contents) {
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents).flush())
    throw fs::filesystem_error("cannot write", path, {errno, std::generic_category()});
}

void replaceAll(std::string &text, std::string_view old, std::string_view fresh) {
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size()))
    text.replace(at, old.size(), fresh);
}

/// Returns 0 or an error number. The program may reap the child itself, so no status is read.
int run(std::vector<std::string> &command, const fs::path &log) {
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0)
    TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  return error;
}

} // namespace

std::optional<std::string> readWhole(const fs::path &path) {
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream contents;
  contents << file.rdbuf();
  return file.is_open() ? std::optional(contents.str()) : std::nullopt;
}

bool isContained(const std::string &name) {
  const fs::path place = (fs::path(kInputs) / name).lexically_normal();
  return place.has_filename() && *place.begin() == "in";
}

Outcome runCompiler(const std::vector<Input> &files, std::vector<std::string> arguments) try {
  const PrivateFolder folder;
  const fs::path inputs = folder.path / kInputs;
  fs::create_directories(inputs);
  for (const auto &[name, contents] : files)
    writeWhole((inputs / name).lexically_normal(), contents);
  for (std::string &argument : arguments)
    replaceAll(argument, kFolder, inputs.native());

  const std::string compiler = ownFolder().parent_path() / "bin/vxcc";
  arguments.insert(arguments.begin(), compiler);
  arguments.insert(arguments.end(), {"-o", folder.path / "output"});
  if (const int error = run(arguments, folder.path / "log"))
    return {{}, "cannot run " + compiler + ": " + std::strerror(error) + "\n", false};
  Outcome outcome{readWhole(folder.path / "output"), readWhole(folder.path / "log").value_or("")};
  replaceAll(outcome.log, inputs.native() + "/", "");
  return outcome;
} catch (const fs::filesystem_error &error) {
  return {{}, std::string(error.what()) + "\n", false};
}

} // namespace vx::compile
