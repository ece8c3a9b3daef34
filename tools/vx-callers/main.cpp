// vx-callers: libvortex starts this after a fault, to print the calls that have led to it. The
// standard input holds a FaultTrace.

#include "isa/backend/FaultTrace.h"
#include "support/Encoding.h"
#include "tools/common/DeviceFrames.h"
#include "tools/common/HostFrames.h"
#include "tools/common/Sources.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace vx;
using namespace vx::tools;

int main() {
  const auto input = llvm::MemoryBuffer::getSTDIN();
  if (!input)
    return EXIT_FAILURE;
  isa::FaultTrace trace;
  Decoder((*input)->getBuffer()).get(trace);

  const DeviceFrames device(std::move(trace.debugFile));
  const uint64_t pc = trace.pc + trace.toLinked;
  llvm::outs() << formatCallers(
      device.callersOf(pc, trace.line, device.unwind(pc, trace.thread, trace.toLinked)), 2);

  const std::vector<SourceFrame> host = HostFrames().find(trace.launch).frames;
  if (!host.empty() && host.front().line != 0)
    llvm::outs() << "  launched at " << displayPath(host.front().file) << ":" << host.front().line
                 << "\n"
                 << formatCallers(llvm::ArrayRef(host).drop_front(), 4);
}
