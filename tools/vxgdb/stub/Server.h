// Answers gdb's packets. gdb uses the protocol's non-stop form, since it runs the host meanwhile.
#pragma once

#include "tools/vxgdb/stub/Device.h"

namespace vx::debug {

class Server {
public:
  Server(Device &device, std::string folder) : device(device), folder(std::move(folder)) {}

  /// Empty for a packet that it does not know.
  std::string answer(llvm::StringRef packet);

private:
  using Text = llvm::StringRef;

  std::string readObject(Text request);
  std::string readRegisters(Text request);
  std::string writeRegister(Text request);
  std::string readMemory(Text request);
  std::string writeMemory(Text request);
  std::string insert(Text request);
  std::string remove(Text request);
  std::string resume(Text request);
  std::string acknowledge(Text request);
  std::string interrupt(Text request);

  // The extension's.
  std::string tellFolder(Text request);
  std::string describe(Text request);
  std::string readHostFile(Text request);
  std::string noteUsersBreakpoints(Text request);
  std::string moveFocus(Text request);
  std::string goHalfway(Text request);
  std::string requestInterrupt(Text request);

  Device &device;
  const std::string folder;
  std::string object; ///< That gdb is reading in parts.
};

} // namespace vx::debug
