#include "tools/vxgdb/stub/Server.h"

#include "support/Messages.h"
#include "tools/vxgdb/stub/Packets.h"
#include "tools/vxgdb/stub/Reports.h"

#include "llvm/ADT/StringExtras.h"

namespace vx::debug {
namespace {

using llvm::StringRef;

constexpr const char *kOk = "OK";
constexpr const char *kFailed = "E01";
constexpr unsigned kReturnAddress = 1;
constexpr unsigned kStackPointer = 2;
constexpr uint64_t kMaxReadBytes = 1 << 20;

constexpr std::pair<StringRef, StringRef> kFixedAnswers[] = {
    {"qSupported", "PacketSize=10000;QStartNoAckMode+;QNonStop+;qXfer:features:read+;"
                   "qXfer:libraries:read+;qXfer:threads:read+;swbreak+;hwbreak+;"
                   "ConditionalBreakpoints+;vContSupported+"},
    {"vCont?", "vCont;c;C;s;S;t;r"},
    // SIGALRM is a signal of which gdb says nothing.
    {"?", "T0ethread:1;"},
    {"qAttached", "0"},
    {"qC", "QC1"},
    {"QStartNoAckMode", kOk},
    {"QNonStop", kOk},
    {"qSymbol", kOk},
    {"H", kOk},
    {"T", kOk},
    {"D", kOk},
    {"vKill", kOk},
};

/// Without an operating system, gdb leaves single steps and the list of libraries to the stub.
std::string describeTarget() {
  std::string text = "<target><architecture>riscv:rv64</architecture><osabi>none</osabi>"
                     "<feature name='org.gnu.gdb.riscv.cpu'>";
  for (unsigned number = 0; number < kPcRegister; ++number)
    text += formatText("<reg name='x%u' bitsize='64'/>", number);
  text += "<reg name='pc' bitsize='64' type='code_ptr'/></feature>"
          "<feature name='org.gnu.gdb.riscv.fpu'>";
  for (unsigned number = 0; number < kRegisters - kPcRegister - 1; ++number)
    text += formatText("<reg name='f%u' bitsize='64' type='ieee_double'/>", number);
  return text + "</feature></target>";
}

std::string encode(StringRef bytes) { return llvm::toHex(bytes, /*LowerCase=*/true); }

/// Nothing if the text is not hexadecimal.
std::string decode(StringRef text) {
  std::string bytes;
  return llvm::tryGetFromHex(text, bytes) ? bytes : "";
}

const char *outcome(bool succeeded) { return succeeded ? kOk : kFailed; }

bool isWatchpoint(uint64_t type) { return type >= static_cast<uint64_t>(Access::Write); }

} // namespace

std::string Server::answer(StringRef packet) {
  static constexpr std::pair<StringRef, std::string (Server::*)(Text)> kHandlers[] = {
      {"qXfer:", &Server::readObject},
      {"g", &Server::readRegisters},
      {"P", &Server::writeRegister},
      {"m", &Server::readMemory},
      {"M", &Server::writeMemory},
      {"Z", &Server::insert},
      {"z", &Server::remove},
      {"vCont;", &Server::resume},
      {"vStopped", &Server::acknowledge},
      {"vCtrlC", &Server::interrupt},
      {"qVxFolder", &Server::tellFolder},
      {"qVxScene:", &Server::describe},
      {"QVxHostFile:", &Server::readHostFile},
      {"QVxBreakpoints:", &Server::noteUsersBreakpoints},
      {"QVxFocus:", &Server::moveFocus},
      {"QVxHalfway", &Server::goHalfway},
      {"QVxInterrupt", &Server::requestInterrupt},
  };
  for (const auto &[prefix, handler] : kHandlers)
    if (packet.consume_front(prefix))
      return (this->*handler)(packet);
  for (const auto &[prefix, text] : kFixedAnswers)
    if (packet.starts_with(prefix))
      return text.str();
  return "";
}

// NAME:read:ANNEX:OFFSET,LENGTH
std::string Server::readObject(Text request) {
  const StringRef name = takeUntil(request, ':');
  request = request.rsplit(':').second;
  const uint64_t offset = takeNumber(request);
  const uint64_t length = takeNumber(request);
  if (name == "features")
    object = describeTarget();
  else if (name == "threads")
    object = "<threads><thread id='1' name='device'/></threads>";
  else if (name != "libraries")
    return "";
  else if (offset == 0)
    object = device.libraries.takeList();
  const StringRef part = StringRef(object).substr(offset, length);
  return (offset + length < object.size() ? "m" : "l") + part.str();
}

std::string Server::readRegisters(Text) {
  const auto values = device.registers();
  return encode({reinterpret_cast<const char *>(values.data()), sizeof values});
}

std::string Server::writeRegister(Text request) {
  const uint64_t number = takeNumber(request);
  uint64_t value = 0;
  decode(request).copy(reinterpret_cast<char *>(&value), sizeof value);
  // gdb writes one of these before it does lasting harm in a call, a jump or a return.
  if (number == kPcRegister || number == kReturnAddress || number == kStackPointer)
    return "E.a device thread cannot call, jump or return on the debugger's behalf";
  return outcome(device.scene.writeRegister(number, value));
}

std::string Server::readMemory(Text request) {
  const uint64_t address = takeNumber(request);
  const std::string bytes =
      device.scene.read(address, std::min(takeNumber(request), kMaxReadBytes));
  return bytes.empty() ? kFailed : encode(bytes);
}

std::string Server::writeMemory(Text request) {
  const uint64_t address = takeNumber(request);
  takeNumber(request);
  return outcome(device.scene.write(address, decode(request)));
}

// TYPE,ADDRESS,SIZE, and for a breakpoint perhaps ;XLENGTH,BYTECODE...
std::string Server::insert(Text request) {
  const uint64_t type = takeNumber(request);
  const uint64_t address = takeNumber(request);
  const uint64_t size = takeNumber(request);
  std::vector<std::string> conditions;
  while (request.consume_front("X")) {
    const uint64_t digits = 2 * takeNumber(request);
    conditions.push_back(decode(request.take_front(digits)));
    request = request.substr(digits).ltrim(';');
  }
  const Thread focus = device.scene.focusedThread();
  if (isWatchpoint(type))
    device.breakpoints.watch({address, size, Access(type)}, focus);
  else
    device.breakpoints.insert(address, std::move(conditions), focus);
  device.noteNews();
  return kOk;
}

std::string Server::remove(Text request) {
  const uint64_t type = takeNumber(request);
  const uint64_t address = takeNumber(request);
  if (isWatchpoint(type))
    device.breakpoints.unwatch({address, takeNumber(request), Access(type)});
  else
    device.breakpoints.remove(address);
  device.noteNews();
  return kOk;
}

// There is one thread, so the first action is for it. A signal means nothing to a kernel.
std::string Server::resume(Text request) {
  if (request.consume_front("r")) {
    const uint64_t begin = takeNumber(request);
    device.stepRange(begin, takeNumber(request));
  } else if (request.starts_with_insensitive("s")) {
    device.stepInstruction();
  } else if (request.starts_with("t")) {
    device.freeze();
  } else {
    device.proceed();
  }
  device.noteNews();
  return kOk;
}

std::string Server::acknowledge(Text) {
  device.acknowledge();
  return kOk;
}

std::string Server::interrupt(Text) {
  device.interrupt();
  device.noteNews();
  return kOk;
}

std::string Server::tellFolder(Text) { return encode(folder); }

std::string Server::describe(Text request) {
  return encode(describeScene(device.scene, device.libraries, request == "all"));
}

/// Answers whether gdb should read the list of libraries.
std::string Server::readHostFile(Text request) {
  device.libraries.readHostFile(decode(request));
  return device.libraries.hasChanged() ? "1" : "0";
}

// ADDRESS,IS-CONDITIONAL,FILTER; for each
std::string Server::noteUsersBreakpoints(Text request) {
  device.breakpoints.users.clear();
  while (!request.empty()) {
    StringRef entry = takeUntil(request, ';');
    const uint64_t address = takeNumber(entry);
    const bool isConditional = takeNumber(entry) != 0;
    device.breakpoints.users[address] = {isConditional, decode(entry)};
  }
  device.noteNews();
  return kOk;
}

std::string Server::moveFocus(Text request) {
  const uint64_t warp = takeNumber(request);
  return outcome(device.moveFocus({warp, static_cast<uint32_t>(takeNumber(request))}));
}

std::string Server::goHalfway(Text) {
  device.goHalfway();
  return kOk;
}

std::string Server::requestInterrupt(Text) { return device.requestInterrupt() ? "1" : "0"; }

} // namespace vx::debug
