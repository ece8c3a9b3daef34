// Turns a recorded trace into host code, and holds that code.
//
// Traces jump straight to one another through Op::translation. Each begins by checking what it
// assumes of the warp, and if that fails it tries the version that was made before it. All share
// one frame, which `enter` sets up.
#pragma once

#include "simx/engine/Warp.h"
#include "simx/translator/Lir.h"

#include <exception>

namespace vx::simx {

/// Something that a trace assumes of a field of the warp.
struct Assumption {
  int32_t offset;
  uint8_t bytes; ///< 1, 2 or 4.
  uint32_t value;
  bool isEqual = true;

  bool holdsFor(const Warp &warp) const;
};

struct Trace {
  Op *head = nullptr;
  std::vector<Assumption> assumptions;
  RegSet reads = 0;  ///< Before writing them.
  RegSet writes = 0; ///< At any exit.
  /// Those of `reads` that are made vectors first, whatever pattern they have.
  RegSet unpatterned = 0;
  Lir lir;
};

class CodeGenerator {
public:
  /// Throws std::runtime_error if the host does not allow code to be generated.
  explicit CodeGenerator(const Engine &engine);

  /// `olderVersion` may be null. Throws std::exception if the trace cannot be compiled.
  const void *compile(const Trace &trace, const void *olderVersion);
  size_t codeBytes() const { return bytes; }

  /// Runs translated code until the warp stops, runs out of fuel or finds no translation that fits.
  /// Throws a WarpFault.
  void enter(Warp &warp, const void *code) {
    entryPoint(&warp, warp.context, code);
    if (fault) [[unlikely]]
      std::rethrow_exception(std::exchange(fault, nullptr));
  }

private:
  class TraceEmitter;

  static const void *interpretOne(Warp &warp, Op &op, CodeGenerator &self) noexcept;
  const uint8_t *install(asmjit::CodeHolder &code);

  const Engine &engine;
  asmjit::JitRuntime runtime;
  size_t bytes = 0;
  void (*entryPoint)(Warp *, Context *, const void *) = nullptr;
  /// Both take an Op in rax. The first returns from `enter`, with that as the warp's next.
  const void *leavePoint = nullptr;
  const void *interpretPoint = nullptr;
  /// Exceptions cannot unwind through translated code, so they wait here.
  std::exception_ptr fault;
};

} // namespace vx::simx
