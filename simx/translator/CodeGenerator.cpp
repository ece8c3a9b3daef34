#include "simx/translator/CodeGenerator.h"

#include "simx/translator/Allocator.h"

#include <cstddef>
#include <stdexcept>

// Warp has a base class with members, but Clang's offsetof is right for any class without virtual
// bases.
#pragma clang diagnostic ignored "-Winvalid-offsetof"

namespace vx::simx {
namespace {

using asmjit::Label;

constexpr x86::Gpq kCalleeSaved[] = {x86::rbx, x86::rbp, x86::r12, x86::r13, x86::r14, x86::r15};

x86::Mem inWarp(size_t offset, unsigned bytes = 8) {
  return x86::ptr(kWarpRegister, static_cast<int32_t>(offset), bytes);
}

/// An assembler that throws when it meets an error.
struct Buffer : asmjit::ErrorHandler {
  explicit Buffer(const asmjit::JitRuntime &runtime) {
    code.init(runtime.environment());
    code.setErrorHandler(this);
    code.attach(&assembler);
  }

  void handleError(asmjit::Error /*error*/, const char *message,
                   asmjit::BaseEmitter * /*origin*/) override {
    throw std::runtime_error(message);
  }

  template <class Function> void call(Function *function) {
    // The callee may be compiled for SSE, which is slow while upper halves are dirty.
    assembler.vzeroupper();
    assembler.mov(x86::rax, reinterpret_cast<uintptr_t>(function));
    assembler.call(x86::rax);
  }

  asmjit::CodeHolder code;
  x86::Assembler assembler;
};

} // namespace

bool Assumption::holdsFor(const Warp &warp) const {
  uint32_t found = 0;
  std::memcpy(&found, reinterpret_cast<const char *>(&warp) + offset, bytes);
  return (found == value) == isEqual;
}

/// The likely path goes in one section and all the rest in another, which keeps the first dense.
class CodeGenerator::TraceEmitter : public Buffer {
public:
  TraceEmitter(const CodeGenerator &generator, const Trace &trace, const void *olderVersion)
      : Buffer(generator.runtime), generator(generator), trace(trace), nodes(trace.lir.nodes),
        constants(assembler.newLabel()), mismatch(assembler.newLabel()),
        leave(assembler.newLabel()), allocator(assembler, trace.lir, constants) {
    code.newSection(&cold, "cold", SIZE_MAX, asmjit::SectionFlags::kExecutable, kVectorBytes);
    inColdSection([&] {
      assembler.bind(mismatch);
      assembler.mov(x86::rax, trace.head);
      if (olderVersion != nullptr)
        assembler.jmp(olderVersion);
      assembler.bind(leave);
      assembler.jmp(generator.leavePoint);
    });
    emitEntry();
    emitBody();
    inColdSection([&] {
      assembler.align(asmjit::AlignMode::kData, kVectorBytes);
      assembler.bind(constants);
      assembler.embed(trace.lir.constants.data(), trace.lir.constants.size() * kVectorBytes);
    });
  }

private:
  template <class Emit> void inColdSection(Emit emit) {
    assembler.section(cold);
    emit();
    assembler.section(code.textSection());
  }

  /// Cold code that calls `function(warp, first, second)` and then goes to `resume`.
  template <class Function>
  Label detour(Function *function, RegSet first, RegSet second, const Label &resume) {
    const Label start = assembler.newLabel();
    inColdSection([&] {
      assembler.bind(start);
      assembler.mov(x86::rdi, kWarpRegister);
      assembler.mov(x86::rsi, first);
      assembler.mov(x86::rdx, second);
      call(function);
      assembler.jmp(resume);
    });
    return start;
  }

  void emitEntry() {
    const Label settled = assembler.newLabel();
    const Label settle = detour(generator.engine.settle, trace.reads, trace.writes, settled);
    for (const auto &[offset, set] : {std::pair(offsetof(Warp, regs.missing), trace.reads),
                                      std::pair(offsetof(Warp, regs.surplus), trace.writes)}) {
      assembler.mov(x86::rax, set);
      assembler.test(inWarp(offset), x86::rax);
      assembler.jnz(settle);
    }
    assembler.bind(settled);

    if (trace.unpatterned != 0) {
      const Label drop = detour(generator.engine.dropPatterns, trace.unpatterned, 0, settled);
      for (const unsigned reg : SetBits(trace.unpatterned)) {
        assembler.cmp(inWarp(offsetof(Warp, regs.form) + reg * sizeof(Form), sizeof(Form)),
                      kNarrow);
        assembler.jb(drop);
      }
    }
    for (const Assumption &assumption : trace.assumptions) {
      const unsigned spare = 32 - 8 * assumption.bytes;
      assembler.cmp(inWarp(assumption.offset, assumption.bytes),
                    static_cast<int32_t>(assumption.value << spare) >> spare);
      assembler.j(assumption.isEqual ? x86::CondCode::kNE : x86::CondCode::kE, mismatch);
    }
  }

  void emitBody() {
    for (size_t index = 0; index < nodes.size();) {
      if (!nodes[index].inExit) {
        allocator.emit(index++);
        continue;
      }
      size_t firstTest = index;
      while (nodes[firstTest++].kind != Node::Leave) {
      }
      size_t end = firstTest;
      while (end < nodes.size() && nodes[end].kind == Node::Test)
        ++end;
      if (end == firstTest)
        return emitExit(index);
      emitGuard(index, firstTest, end);
      index = end;
    }
  }

  void emitGuard(size_t exitCode, size_t firstTest, size_t end) {
    const Label failed = assembler.newLabel();
    allocator.loadOperands(firstTest, end);
    for (size_t index = firstTest; index < end; ++index) {
      allocator.emitTest(index);
      assembler.j(x86::negateCond(nodes[index].passesIf), failed);
    }

    Allocator::State onMainPath = allocator.state;
    inColdSection([&] {
      assembler.bind(failed);
      emitExit(exitCode);
    });
    allocator.state = std::move(onMainPath);
    allocator.releaseOperands(exitCode, end);
  }

  void emitExit(size_t index) {
    for (; nodes[index].kind != Node::Leave; ++index)
      allocator.emit(index);
    const Exit &exit = nodes[index].exit;
    if (exit.kind == Exit::NextVersion) {
      assembler.jmp(mismatch);
      return;
    }
    assembler.sub(inWarp(offsetof(Warp, fuel)), exit.executed);
    if (exit.setsMask) {
      assembler.mov(x86::rdi, kWarpRegister);
      assembler.mov(x86::esi, x86::dword_ptr(x86::rsp, kNewMaskScratch));
      call(generator.engine.setMask);
      assembler.cmp(inWarp(offsetof(Warp, fuel)), 0);
    }
    assembler.mov(x86::rax, exit.op);
    if (exit.kind == Exit::Interpret) {
      assembler.jmp(generator.interpretPoint);
    } else if (exit.kind == Exit::Retire) {
      assembler.mov(inWarp(offsetof(Warp, status), 1), static_cast<int>(WarpStatus::Retired));
      assembler.jmp(generator.leavePoint);
    } else {
      assembler.jle(leave);
      assembler.mov(x86::rdx, x86::ptr(x86::rax, offsetof(Op, translation)));
      assembler.test(x86::rdx, x86::rdx);
      assembler.jz(leave);
      assembler.jmp(x86::rdx);
    }
  }

  const CodeGenerator &generator;
  const Trace &trace;
  const std::vector<Node> &nodes;
  asmjit::Section *cold = nullptr;
  const Label constants, mismatch, leave;
  Allocator allocator;
};

CodeGenerator::CodeGenerator(const Engine &engine) : engine(engine) {
  Buffer buffer(runtime);
  x86::Assembler &assembler = buffer.assembler;
  const x86::Mem savedStackPointer = x86::ptr(x86::rsp, kFrameBytes);
  for (const x86::Gpq &reg : kCalleeSaved)
    assembler.push(reg);
  assembler.mov(x86::rax, x86::rsp);
  assembler.sub(x86::rsp, kFrameBytes + sizeof(void *));
  assembler.and_(x86::rsp, -static_cast<int>(kVectorBytes));
  assembler.mov(savedStackPointer, x86::rax);
  assembler.mov(kWarpRegister, x86::rdi);
  assembler.mov(kContextRegister, x86::rsi);
  assembler.jmp(x86::rdx);

  const size_t leaveOffset = assembler.offset();
  const Label finish = assembler.newLabel();
  assembler.mov(inWarp(offsetof(Warp, next)), x86::rax);
  assembler.vzeroupper();
  assembler.bind(finish);
  assembler.mov(x86::rsp, savedStackPointer);
  for (size_t i = std::size(kCalleeSaved); i-- > 0;)
    assembler.pop(kCalleeSaved[i]);
  assembler.ret();

  const size_t interpretOffset = assembler.offset();
  assembler.mov(x86::rdi, kWarpRegister);
  assembler.mov(x86::rsi, x86::rax);
  assembler.mov(x86::rdx, this);
  buffer.call(interpretOne);
  assembler.test(x86::rax, x86::rax);
  assembler.jz(finish);
  assembler.jmp(x86::rax);

  const uint8_t *start = install(buffer.code);
  entryPoint = asmjit::ptr_as_func<decltype(entryPoint)>(const_cast<uint8_t *>(start));
  leavePoint = start + leaveOffset;
  interpretPoint = start + interpretOffset;
}

const void *CodeGenerator::compile(const Trace &trace, const void *olderVersion) {
  TraceEmitter emitter(*this, trace, olderVersion);
  return install(emitter.code);
}

const uint8_t *CodeGenerator::install(asmjit::CodeHolder &code) {
  uint8_t *start = nullptr;
  if (const asmjit::Error error = runtime.add(&start, &code); error != asmjit::kErrorOk)
    throw std::runtime_error(asmjit::DebugUtils::errorAsString(error));
  bytes += code.codeSize();
  return start;
}

const void *CodeGenerator::interpretOne(Warp &warp, Op &op, CodeGenerator &self) noexcept {
  try {
    warp.next = &op;
    step(warp);
    return warp.canRun() ? warp.next->translation : nullptr;
  } catch (...) {
    self.fault = std::current_exception();
    return nullptr;
  }
}

} // namespace vx::simx
