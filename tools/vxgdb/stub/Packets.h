// The framing of gdb's remote protocol, on the standard input and output.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace vx::debug {

class Packets {
public:
  /// Waits for more bytes. False once gdb has gone.
  bool receive();
  std::optional<std::string> take();

  static void reply(llvm::StringRef text) { send('$', text); }
  static void notify(llvm::StringRef text) { send('%', text); }
  void stopAcknowledging() { acknowledges = false; }

private:
  static void send(char lead, llvm::StringRef text);

  std::string received;
  bool acknowledges = true;
};

/// Takes hexadecimal digits and the separator behind them. Gives 0 if there are none.
uint64_t takeNumber(llvm::StringRef &text);
/// Takes all up to the next separator, and that too.
llvm::StringRef takeUntil(llvm::StringRef &text, char separator);

} // namespace vx::debug
