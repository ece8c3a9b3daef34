#include "tests/isa/machine-code/RandomStream.h"

#include "isa/model/Semantics.h"
#include "isa/model/WarpProduct.h"
#include "tests/isa/machine-code/Assembler.h"

#include <numeric>

namespace vx::test {
namespace {

using isa::Csr;
using isa::Opcode;
using isa::RegisterFile;
using model::Action;
using model::Operation;
using model::Type;

// gp and tp point at the warp's own global and shared memory, and t0 and t1 are scratch. Each level
// of nesting owns two registers from the top down. The rest hold random values.
constexpr unsigned kMaxDepth = 3;
constexpr uint8_t kFirstFree = T2;
constexpr uint8_t kFreeEnd = isa::kRegisterCount - 2 * kMaxDepth;

constexpr int32_t kGlobalBytes = 2048;
constexpr int32_t kSharedBytes = 512;
constexpr int32_t kFrameBytes = 64;
constexpr int32_t kDumpRowBytes = 8 * isa::kWarpLanes;
constexpr int32_t kWarpBytes = kGlobalBytes + 2 * isa::kRegisterCount * kDumpRowBytes;

constexpr std::array<uint32_t, 3> kBlockShapes[] = {{32, 1, 1}, {64, 1, 1}, {96, 1, 1}, {16, 4, 1},
                                                    {8, 4, 2},  {45, 1, 1}, {5, 3, 3},  {1, 1, 1}};
/// Those whose values do not depend on where or when a warp runs.
constexpr Csr kReadableCsrs[] = {
    Csr::LaneId,   Csr::ThreadIdX, Csr::ThreadIdX, Csr::ThreadIdY,  Csr::ThreadIdZ,   Csr::BlockIdX,
    Csr::BlockIdY, Csr::BlockDimX, Csr::GridDimX,  Csr::BlockWarps, Csr::ActiveLanes, Csr::WarpRank,
    Csr::NumLanes, Csr::Mscratch,  Csr::Frm,       Csr::KernelEntry};

Type typeIn(uint8_t floatRegister) {
  return floatRegister < 14 ? Type::F32 : (floatRegister < 16 ? Type::F16 : Type::F64);
}

class Generator {
public:
  Generator(uint64_t seed, const StreamOptions &options) : random(seed), options(options) {
    if (options.hasFewRegisters) {
      freeEnd = kFirstFree + 5;
      floatRegisters = {0, 1, 2, 14, 16, 17};
    } else {
      floatRegisters.resize(isa::kRegisterCount);
      std::iota(floatRegisters.begin(), floatRegisters.end(), 0);
    }
  }

  TestLaunch generate() {
    launch.block = pick(kBlockShapes);
    launch.grid = {1 + below(3), 1 + below(2), 1};
    launch.stackLog2 = isa::kMinStackLog2 + below(6);
    launch.privateHarts = !oneIn(4);
    const uint32_t threads = launch.block[0] * launch.block[1] * launch.block[2];
    const uint32_t warps = (threads + isa::kWarpLanes - 1) / isa::kWarpLanes;
    launch.sharedBytes = warps * kSharedBytes;
    launch.data.resize(launch.grid[0] * launch.grid[1] * warps * kWarpBytes / 8);
    for (size_t first = 0; first < launch.data.size(); first += kWarpBytes / 8)
      for (size_t i = 0; i < kGlobalBytes / 8; ++i)
        launch.data[first + i] = i < kGlobalBytes / 16
                                     ? awkwardValue(random, 32) << 32 | awkwardValue(random, 32)
                                     : awkwardValue(random, 64);

    prologue();
    for (const size_t end = code.here() + options.length; code.here() < end;)
      statement();
    epilogue();
    launch.code = code.words();
    return launch;
  }

private:
  // The standard's distributions differ between libraries.
  uint32_t below(uint64_t limit) { return random() % limit; }
  bool oneIn(unsigned count) { return below(count) == 0; }
  template <class T, size_t kCount> T pick(const T (&choices)[kCount]) {
    return choices[below(kCount)];
  }

  uint8_t freeRegister() { return kFirstFree + below(freeEnd - kFirstFree); }
  uint8_t anyFloatRegister() { return floatRegisters[below(floatRegisters.size())]; }
  /// Often the last result, so that chains of arithmetic form.
  uint8_t source() {
    if (oneIn(16))
      return Zero;
    return oneIn(3) ? lastResult : freeRegister();
  }
  uint8_t destination() { return lastResult = oneIn(32) ? uint8_t{Zero} : freeRegister(); }

  /// Each type mostly keeps to its own registers, or most operands would be badly boxed.
  uint8_t floatRegister(Type type) {
    while (true)
      if (const uint8_t reg = anyFloatRegister();
          typeIn(reg) == (model::isFloat(type) ? type : Type::F32) || oneIn(64))
        return reg;
  }

  void prologue() {
    const Assembler::Position overRoutines = code.branch(Opcode::Jal);
    trapHandler = code.here();
    code.readCsr(T0, Csr::Mepc);
    code.immediate(Opcode::Addi, T0, T0, isa::kInstructionBytes);
    code.writeCsr(Csr::Mepc, T0);
    code.readCsr(T2, Csr::Mcause);
    code.sources(Opcode::Mret);
    subroutine = code.here();
    code.immediate(Opcode::Addi, Sp, Sp, -kFrameBytes);
    const uint8_t saved = freeRegister();
    code.sources(Opcode::Sd, Sp, saved, 8);
    code.sources(Opcode::Sd, Sp, Ra, 0);
    code.registers(Opcode::Xor, saved, saved, freeRegister());
    code.registers(Opcode::Add, Ra, saved, freeRegister());
    code.registers(Opcode::Sub, freeRegister(), Ra, saved);
    code.immediate(Opcode::Ld, Ra, Sp, 0);
    code.immediate(Opcode::Ld, saved, Sp, 8);
    code.immediate(Opcode::Addi, Sp, Sp, kFrameBytes);
    code.immediate(Opcode::Jalr, Zero, Ra, 0);
    code.land(overRoutines);

    code.address(T0, trapHandler);
    code.writeCsr(Csr::Mtvec, T0);
    code.writeCsr(Csr::Fcsr, Zero);
    setUpMemory();
    for (uint8_t reg = kFirstFree; reg < freeEnd; ++reg)
      freshValue(reg);
    for (const uint8_t reg : floatRegisters)
      freshFloat(reg);
  }

  void setUpMemory() {
    code.setUpStack(launch.stackLog2);
    code.immediate(Opcode::Addi, Sp, Sp, -kFrameBytes);
    for (int32_t offset = 0; offset < kFrameBytes; offset += 8)
      code.sources(Opcode::Sd, Sp, Zero, offset);

    const auto multiplyAdd = [&](uint8_t reg, Csr addend) {
      code.registers(Opcode::Mul, reg, reg, T0);
      code.readCsr(T0, addend);
      code.registers(Opcode::Add, reg, reg, T0);
    };
    code.readCsr(Gp, Csr::BlockIdY);
    code.readCsr(T0, Csr::GridDimX);
    multiplyAdd(Gp, Csr::BlockIdX);
    code.readCsr(T0, Csr::BlockWarps);
    multiplyAdd(Gp, Csr::WarpRank);
    code.constant(T0, kWarpBytes);
    multiplyAdd(Gp, Csr::Mscratch);
    code.readCsr(Tp, Csr::WarpRank);
    code.constant(T0, kSharedBytes);
    multiplyAdd(Tp, Csr::BlockSharedBase);

    code.immediate(Opcode::Addi, T0, Tp, kSharedBytes);
    const Assembler::Position top = code.here();
    code.immediate(Opcode::Addi, T0, T0, -8);
    code.sources(Opcode::Sd, T0, Gp, 0);
    code.branchTo(top, Opcode::Bne, T0, Tp);
  }

  void epilogue() {
    laneAddress(Gp, 3);
    code.immediate(Opcode::Addi, T0, T0, kGlobalBytes - kDumpRowBytes);
    const auto dump = [&](Opcode store, uint8_t reg) {
      code.immediate(Opcode::Addi, T0, T0, kDumpRowBytes);
      code.sources(store, T0, reg);
    };
    for (uint8_t reg = kFirstFree; reg < freeEnd; ++reg)
      dump(Opcode::Sd, reg);
    for (const uint8_t reg : floatRegisters)
      dump(Opcode::Fsd, reg);
    for (int32_t offset = 0; offset < kFrameBytes; offset += 8) {
      code.immediate(Opcode::Ld, T1, Sp, offset);
      dump(Opcode::Sd, T1);
    }
    code.readCsr(T1, options.readsFloatFlags ? Csr::Fcsr : Csr::Frm);
    dump(Opcode::Sd, T1);
    code.retire();
  }

  /// t0 becomes `base` plus the lane's number shifted left.
  void laneAddress(uint8_t base, int32_t shift) {
    code.readCsr(T0, Csr::LaneId);
    code.immediate(Opcode::Slli, T0, T0, shift);
    code.registers(Opcode::Add, T0, T0, base);
  }

  void freshValue(uint8_t reg) {
    lastResult = reg;
    switch (below(6)) {
    case 0:
      return code.constant(reg, oneIn(2) ? below(70) : model::lowBits(below(65)));
    case 1:
      return code.constant(reg, model::extend(Type::I32, awkwardValue(random, 32)));
    case 2:
      laneAddress(Gp, 3);
      return code.immediate(oneIn(2) ? Opcode::Ld : Opcode::Lw, reg, T0, 8 * below(200));
    case 3:
      // Lanes on both sides of a power of two, where sums carry and signs flip.
      code.constant(T0, (uint64_t{1} << pick({8, 31, 31, 32, 63})) - below(80));
      code.readCsr(reg, Csr::ThreadIdX);
      return code.registers(Opcode::Add, reg, reg, T0);
    default:
      return code.readCsr(reg, pick(kReadableCsrs));
    }
  }

  void freshFloat(uint8_t reg) {
    const bool isDouble = typeIn(reg) == Type::F64;
    if (oneIn(4))
      code.immediate(Opcode::Addi, T0, Gp, 0);
    else
      laneAddress(Gp, isDouble ? 3 : 2);
    const Opcode load =
        isDouble ? Opcode::Fld : (typeIn(reg) == Type::F16 ? Opcode::Flh : Opcode::Flw);
    code.immediate(load, reg, T0, 8 * below(96) + (isDouble ? kGlobalBytes / 2 : 0));
  }

  void statement() {
    const bool mayNest = depth < kMaxDepth;
    const uint32_t choice = below(100);
    if (options.faultRarity != 0 && oneIn(options.faultRarity))
      risk();
    else if (choice < 7 && mayNest)
      (this->*pick({&Generator::divergentIf, &Generator::divergentIf, &Generator::divergentLoop,
                    &Generator::loopWithBreak, &Generator::uniformLoop, &Generator::uniformLoop,
                    &Generator::uniformIf, &Generator::fewerLanes}))();
    else if (choice < 9)
      transfer();
    else if (choice < 16)
      freshValue(freeRegister());
    else if (choice < 21)
      freshFloat(anyFloatRegister());
    else if (choice < 27)
      (this->*pick({&Generator::selectSingle, &Generator::spillSingle, &Generator::accessByIndex,
                    &Generator::loadMatrix}))();
    else if (choice < 52)
      instructionWhere([](Operation operation) { return operation.isIntegerArithmetic(); });
    else if (choice < 66)
      instructionWhere(
          [](Operation operation) { return operation.isIn(Action::Load, Action::Store); });
    else
      instructionWhere([](Operation operation) { return !operation.isControl(); });
  }

  template <class Filter> Opcode opcodeWhere(Filter filter) {
    while (true)
      if (const Opcode opcode = pick(isa::kOpcodes).opcode; filter(model::operationOf(opcode)))
        return opcode;
  }

  isa::Instruction withRandomFields(Opcode opcode) {
    const isa::OpcodeInfo &row = isa::infoOf(opcode);
    const Operation operation = model::operationOf(opcode);
    const auto operand = [&](RegisterFile file) {
      return file == RegisterFile::Float ? floatRegister(operation.source) : source();
    };
    isa::Instruction instruction{.opcode = opcode,
                                 .rs1 = operand(row.rs1),
                                 .rs2 = operand(row.rs2),
                                 .rs3 = operand(row.rs3)};
    instruction.rd = row.rd == RegisterFile::Float ? floatRegister(operation.type) : destination();
    instruction.rounding = static_cast<isa::RoundingMode>(pick({0, 0, 0, 7, 7, 7, 1, 2, 3, 4}));
    const auto any = static_cast<int32_t>(random());
    instruction.immediate =
        pick({any, any, any & 3, any & 63, 32, (1 << (any & 7)) - 1, -(any & 32)});
    return instruction;
  }

  template <class Filter> void instructionWhere(Filter filter) {
    isa::Instruction instruction = withRandomFields(opcodeWhere(filter));
    const Operation operation = model::operationOf(instruction.opcode);
    if (operation.action == Action::StoreConditional && !options.hasStoreConditional)
      return;
    if (operation.isWarpProduct())
      return options.hasWarpProducts ? warpProduct(instruction.opcode) : void();
    if (operation.accessesMemory())
      aim(instruction, operation);
    else if (operation.isCsr())
      chooseCsr(instruction);
    else if (operation.isShuffle() && !oneIn(4))
      code.constant(instruction.rs2 = T0, below(32) | 31 << 6 | pick({0, 0, 16, 28}) << 12);
    code.emit(instruction);
  }

  /// Gives a memory instruction addresses that are legal.
  void aim(isa::Instruction &instruction, Operation operation) {
    const auto bytes = static_cast<int32_t>(model::bytesOf(operation.type));
    const uint8_t base = pick({Gp, Gp, Tp, Sp});
    const int32_t half =
        (base == Sp ? kFrameBytes : (base == Tp ? kSharedBytes : kGlobalBytes)) / 2;
    instruction.rs1 = T0;
    instruction.immediate = bytes * below(half / bytes);
    const uint32_t shape = below(4);
    if (shape == 0) {
      code.registers(Opcode::Add, T0, base, Zero);
    } else if (shape == 1 && base != Sp) {
      laneAddress(base, oneIn(4) ? 3 : std::countr_zero(static_cast<unsigned>(bytes)));
    } else {
      uint8_t index = source();
      if (oneIn(2))
        code.readCsr(index = T0, pick({Csr::ThreadIdX, Csr::ThreadIdY, Csr::LaneId}));
      code.immediate(Opcode::Slli, T0, index, below(6));
      code.immediate(Opcode::Andi, T0, T0, half - bytes);
      code.registers(Opcode::Add, T0, T0, base);
    }
    if (operation.action == Action::StoreConditional && !oneIn(4))
      code.registers(bytes == 4 ? Opcode::LrW : Opcode::LrD, T1, T0);
    if (instruction.rd != Zero && operation.action == Action::AmoCas && oneIn(2))
      code.immediate(bytes == 4 ? Opcode::Lw : Opcode::Ld, instruction.rd, T0, 0);
  }

  /// Only if all lanes are active, unless the program may fault.
  void warpProduct(Opcode opcode) {
    code.readCsr(T0, Csr::ActiveLanes);
    code.immediate(Opcode::Addiw, T0, T0, 1);
    const bool mayFault = options.faultRarity != 0 && oneIn(4);
    const Assembler::Position over = code.branch(Opcode::Bne, mayFault ? Zero : T0, Zero);

    const uint32_t zeroSteps = oneIn(2) ? below(1 << isa::tile::kSteps) : 0;
    for (const isa::tile::Registers &operand : {isa::tile::kA, isa::tile::kB, isa::tile::kC})
      for (const auto &half : operand)
        for (unsigned step = 0; step < half.size(); ++step)
          tileRegister(half[step], model::contains(zeroSteps, step) && !oneIn(16));
    code.sources(opcode);
    code.land(over);
  }

  /// Left as they are, most rows of a tile would hold a NaN.
  void tileRegister(uint8_t reg, bool isZero) {
    constexpr uint32_t kTopExponentBits = 1U << 30 | 1U << 17 | 1U << 14;
    if (isZero)
      return code.registers(Opcode::FmvWX, reg, Zero);
    if (std::ranges::find(floatRegisters, reg) != floatRegisters.end() && oneIn(12))
      return;
    code.constant(T0, model::extend(Type::I32, random()));
    code.registers(Opcode::Mulw, T0, T0, source());
    code.constant(T1, model::extend(Type::I32, ~kTopExponentBits));
    code.registers(Opcode::And, T0, T0, T1);
    code.registers(Opcode::FmvWX, reg, T0);
  }

  // The next four are idioms of compiled code, which chance would not put together.

  /// Returns the register of its result, which is often a NaN.
  uint8_t computeSingle() {
    const isa::Instruction instruction =
        withRandomFields(pick({Opcode::FsubS, Opcode::FmulS, Opcode::FsqrtS, Opcode::FmaxS}));
    code.emit(instruction);
    return instruction.rd;
  }

  void selectSingle() {
    for (const uint8_t reg : {T0, T1})
      code.registers(Opcode::FmvXW, reg, oneIn(4) ? floatRegister(Type::F32) : computeSingle());
    const uint8_t which = source();
    code.registers(Opcode::CzeroEqz, T0, T0, which);
    code.registers(Opcode::CzeroNez, T1, T1, oneIn(8) ? source() : which);
    code.registers(Opcode::Or, T0, T0, T1);
    code.registers(Opcode::FmvWX, floatRegister(Type::F32), T0);
  }

  void spillSingle() {
    const int32_t offset = 8 * below(kFrameBytes / 8);
    code.sources(Opcode::Fsw, Sp, computeSingle(), offset + 4 * below(2));
    const Opcode load = pick({Opcode::Flw, Opcode::Flw, Opcode::Lw, Opcode::Lhu, Opcode::Ld});
    code.immediate(load, load == Opcode::Flw ? floatRegister(Type::F32) : destination(), Sp,
                   offset);
  }

  /// By a scaled word whose range is hard to see, and which may be negative.
  void accessByIndex() {
    isa::Instruction access = withRandomFields(opcodeWhere([](Operation operation) {
      return operation.isIn(Action::Load, Action::Store) ||
             operation.isIn(Action::AmoSwap, Action::AmoCas);
    }));
    const auto bytes = static_cast<int32_t>(model::bytesOf(model::operationOf(access.opcode).type));
    code.immediate(Opcode::Sraiw, T0, source(), 30);
    code.immediate(Opcode::Slli, T0, T0, std::countr_zero(static_cast<unsigned>(bytes)) + below(2));
    code.immediate(Opcode::Addi, T1, pick({Gp, Tp, Sp}), kFrameBytes / 2);
    code.registers(Opcode::Add, access.rs1 = T0, T0, T1);
    access.immediate = 0;
    code.emit(access);
  }

  /// As ldmatrix does, or nearly, from rows at random places or in a pattern.
  void loadMatrix() {
    constexpr int32_t kWholeWarp = 31 << 6;
    constexpr int32_t kRowStarts = kSharedBytes / 2 - 16;
    const auto field = [&](uint8_t reg, bool isQuad) {
      code.readCsr(reg, Csr::LaneId);
      if (isQuad)
        code.immediate(Opcode::Srli, reg, reg, 2);
      else
        code.immediate(Opcode::Andi, reg, reg, 3);
    };
    code.readCsr(T1, Csr::LaneId);
    code.registers(oneIn(2) ? Opcode::Xor : Opcode::Sll, T0, T1, source());
    code.immediate(Opcode::Andi, T0, oneIn(4) ? T1 : T0, kRowStarts);
    field(T1, /*isQuad=*/!oneIn(8));
    code.immediate(Opcode::Addi, T1, T1, kWholeWarp + 8 * below(4));
    code.registers(Opcode::ShflIdx, T0, T0, T1);
    field(T1, /*isQuad=*/oneIn(8));
    code.immediate(Opcode::Slli, T1, T1, 2);
    code.registers(Opcode::Add, T1, T1, pick({Gp, Tp}));
    code.registers(Opcode::Add, T0, T0, T1);
    code.immediate(Opcode::Lw, destination(), T0, 4 * below(32));
  }

  void chooseCsr(isa::Instruction &instruction) {
    Csr csr = pick({Csr::Mtval, Csr::Fflags, Csr::Frm});
    if (csr == Csr::Frm) {
      instruction.opcode = Opcode::Csrrwi;
      instruction.immediate = oneIn(2) ? 0 : below(5);
    } else if (csr == Csr::Mtval) {
      code.writeCsr(csr, source());
    } else if (!options.readsFloatFlags) {
      instruction.rd = Zero;
    }
    instruction.csr = static_cast<uint16_t>(csr);
  }

  void transfer() {
    const uint32_t choice = below(8);
    if (choice == 0) {
      code.sources(oneIn(2) ? Opcode::Ecall : Opcode::Ebreak);
    } else if (choice < 3 && depth == 0) {
      code.syncThreads();
    } else if (choice < 5) {
      code.branchTo(subroutine, Opcode::Jal, Ra);
    } else {
      code.address(T0, subroutine);
      code.immediate(Opcode::Jalr, Ra, T0, 0);
    }
  }

  /// An access with a wild offset, a branch on any registers, or any word at all.
  void risk() {
    isa::Instruction instruction = withRandomFields(opcodeWhere([](Operation operation) {
      return operation.action == Action::Store || operation.isBranch() ||
             operation.action == Action::Load || operation.action == Action::AmoAdd;
    }));
    const Operation operation = model::operationOf(instruction.opcode);
    if (operation.isBranch()) {
      instruction.immediate = isa::kInstructionBytes;
    } else {
      // Only the lanes that a random condition picks go astray, and to where nothing is mapped.
      aim(instruction, operation);
      code.immediate(Opcode::Andi, T1, source(), 1);
      code.immediate(Opcode::Slli, T1, T1, pick({0, 40, 63}));
      code.registers(Opcode::Add, T0, T0, T1);
    }
    if (oneIn(16))
      code.word(0);
    code.emit(instruction);
  }

  uint8_t firstOwned() const { return kFreeEnd + 2 * depth; }

  void body() {
    ++depth;
    for (uint32_t count = below(9); count != 0; --count)
      statement();
    --depth;
  }

  /// Leaves 0 or 1 in each lane of `reg`.
  void condition(uint8_t reg) {
    if (oneIn(2))
      return code.immediate(Opcode::Andi, reg, source(), 1);
    compareThreadNumber(reg);
    if (oneIn(2))
      return;
    compareThreadNumber(T1);
    code.registers(pick({Opcode::And, Opcode::Or, Opcode::Xor}), reg, reg, T1);
  }

  void compareThreadNumber(uint8_t reg) {
    code.readCsr(reg, pick({Csr::ThreadIdX, Csr::ThreadIdX, Csr::ThreadIdY}));
    const Opcode opcode =
        pick({Opcode::Slt, Opcode::Sltu, Opcode::Slti, Opcode::Slti, Opcode::Xori});
    if (opcode == Opcode::Slt || opcode == Opcode::Sltu)
      return code.registers(opcode, reg, source(), reg);
    code.immediate(opcode, reg, reg, below(70));
    if (opcode == Opcode::Xori)
      code.immediate(Opcode::Sltiu, reg, reg, 1);
  }

  void divergentIf() {
    const uint8_t token = firstOwned();
    condition(T0);
    code.registers(oneIn(2) ? Opcode::Split : Opcode::SplitN, token, T0);
    const Assembler::Position toElse = code.branch(Opcode::Beq, T0, Zero);
    body();
    const Assembler::Position toJoin = code.branch(Opcode::Jal);
    code.land(toElse);
    body();
    code.land(toJoin);
    code.sources(Opcode::Join, token);
  }

  void divergentLoop() {
    const uint8_t savedMask = firstOwned();
    const uint8_t counter = savedMask + 1;
    code.readCsr(savedMask, Csr::ActiveLanes);
    code.immediate(Opcode::Andi, counter, source(), 3);
    const Assembler::Position top = code.here();
    body();
    code.immediate(Opcode::Addi, counter, counter, -1);
    const bool negated = oneIn(2);
    if (negated)
      code.registers(Opcode::Slt, T0, counter, Zero);
    else
      code.registers(Opcode::Slt, T0, Zero, counter);
    code.sources(negated ? Opcode::PredN : Opcode::Pred, T0, savedMask);
    code.branchTo(top, negated ? Opcode::Beq : Opcode::Bne, T0, Zero);
  }

  /// The side that goes on sets a flag, which the pred after the join tests.
  void loopWithBreak() {
    const uint8_t savedMask = firstOwned();
    const uint8_t counter = savedMask + 1;
    code.readCsr(savedMask, Csr::ActiveLanes);
    code.constant(counter, 2 + below(3));
    const Assembler::Position top = code.here();
    body();
    condition(T0);
    code.registers(Opcode::Split, Ra, T0);
    const Assembler::Position toJoin = code.branch(Opcode::Beq, T0, Zero);
    code.immediate(Opcode::Addi, counter, counter, -1);
    code.registers(Opcode::Add, destination(), source(), counter);
    code.registers(Opcode::Slt, T0, Zero, counter);
    code.land(toJoin);
    code.sources(Opcode::Join, Ra);
    code.sources(Opcode::Pred, T0, savedMask);
    code.branchTo(top, Opcode::Bne, T0, Zero);
  }

  void uniformLoop() {
    const uint8_t counter = firstOwned();
    code.constant(counter, 2 + below(5));
    const Assembler::Position top = code.here();
    body();
    code.registers(Opcode::Add, destination(), source(), counter);
    code.immediate(Opcode::Addi, counter, counter, -1);
    code.branchTo(top, Opcode::Bne, counter, Zero);
  }

  void uniformIf() {
    code.registers(Opcode::VoteBallot, T0, source());
    code.constant(T1, oneIn(2) ? 0 : model::extend(Type::I32, random()));
    const Assembler::Position over =
        code.branch(opcodeWhere([](Operation operation) { return operation.isBranch(); }), T0, T1);
    body();
    code.land(over);
  }

  void fewerLanes() {
    const uint8_t savedMask = firstOwned();
    code.readCsr(savedMask, Csr::ActiveLanes);
    // The lowest active lane always stays, so that the warp does not retire.
    code.registers(Opcode::Sub, T0, Zero, savedMask);
    code.constant(T1, below(UINT32_MAX));
    code.registers(Opcode::Or, T0, T0, T1);
    code.registers(Opcode::And, T0, T0, savedMask);
    code.sources(Opcode::Tmc, T0);
    body();
    code.sources(Opcode::Tmc, savedMask);
  }

  std::mt19937_64 random;
  const StreamOptions options;
  TestLaunch launch;
  Assembler code;
  Assembler::Position trapHandler = 0;
  Assembler::Position subroutine = 0;
  uint8_t freeEnd = kFreeEnd;
  std::vector<uint8_t> floatRegisters;
  unsigned depth = 0;
  uint8_t lastResult = Zero;
};

uint64_t awkwardFloat(std::mt19937_64 &random, model::FloatFormat format) {
  const uint64_t top = model::lowBits(format.exponentBits);
  const uint64_t bias = format.bias();
  const uint64_t noise = random();
  const uint64_t small = random() % 4;
  const uint64_t exponents[] = {0,
                                small,
                                top,
                                top - small,
                                bias - small,
                                bias + small,
                                bias + noise % 34,
                                bias + 61 + small,
                                bias / 2 + small,
                                noise};
  const uint64_t ones = model::lowBits(random() % format.fractionBits);
  const uint64_t fractions[] = {0,       0, small, ~small, ones, ~ones, ones + 1, ~ones & random(),
                                random()};

  const uint64_t sign = random() % 2 == 0 ? 0 : format.signBit();
  const uint64_t exponent = exponents[random() % std::size(exponents)] & top;
  const uint64_t fraction = fractions[random() % std::size(fractions)];
  return sign | exponent << format.fractionBits | (fraction & model::lowBits(format.fractionBits));
}

} // namespace

TestLaunch randomStream(uint64_t seed, const StreamOptions &options) {
  return Generator(seed, options).generate();
}

uint64_t awkwardValue(std::mt19937_64 &random, unsigned bits) {
  return awkwardFloat(random,
                      bits == 16 ? model::kHalf : (bits == 32 ? model::kSingle : model::kDouble));
}

uint32_t factorWord(std::mt19937_64 &random, Action product, unsigned awkwardRarity) {
  const model::FactorFormat factor = model::factorFormatOf(product);
  // An integer has no awkward values that chance would miss, and a tf32 has bits to spare.
  uint32_t word = random();
  if (!factor.isFloat())
    return word;
  const model::FloatFormat format = factor.floats;
  const uint64_t used = 2 * format.signBit() - 1;
  for (unsigned shift = 0; shift < 32; shift += factor.bits) {
    const uint64_t exponent = format.bias() - 6 + random() % 12;
    const uint64_t plain = (random() & used & ~format.infinity()) | exponent << format.fractionBits;
    const uint64_t element = random() % awkwardRarity == 0 ? awkwardFloat(random, format) : plain;
    word = (word & ~(used << shift)) | element << shift;
  }
  return word;
}

} // namespace vx::test
