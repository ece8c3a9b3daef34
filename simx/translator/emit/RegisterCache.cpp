#include "simx/translator/emit/RegisterCache.h"

namespace vx::simx::jit {

using llvm::Value;

void Occupied::add(const Forms &forms, const State *state) {
  for (Reg reg = 1; state != nullptr && reg < kArchitecturalRegs; ++reg)
    if (const Form &form = forms[(*state)[reg]]; form.hasVector())
      (form.vector == VectorKind::Wide ? wide : words) |= setOf(reg);
}

void RegisterCache::begin(Value *newFrame) {
  currentFrame = newFrame;
  entries.clear();
}

Value *RegisterCache::vectorAddress(Variable variable, const Form &form) {
  return streams.at(currentFrame,
                    form.vector == VectorKind::Wide
                        ? offsetof(Frame, wide) + variable * sizeof(Lanes<uint64_t>)
                        : offsetof(Frame, words) + variable * sizeof(Lanes<uint32_t>));
}

int64_t RegisterCache::homeOffset(Variable variable, const Form &form) {
  return sizeof(Frame) + tables.homeOf(variable, form) * sizeof(Home);
}

Value *RegisterCache::csr(isa::Csr which) {
  return streams.read(streams.i64, currentFrame,
                      offsetof(Frame, csrs) + frameIndexOf(which) * sizeof(uint64_t));
}

Value *RegisterCache::fixedBase(const Form &form) {
  Builder &builder = streams.scalar;
  Value *constant = builder.getInt64(form.constant);
  if (form.anchor == Anchor::Code)
    return builder.CreateAdd(streams.read(streams.i64, team, offsetof(Team, codeAddress)),
                             constant);
  if (form.anchor == Anchor::Hart)
    return builder.CreateAdd(
        builder.CreateMul(csr(isa::Csr::Mhartid), builder.getInt64(form.perHart)), constant);
  return constant;
}

Datum RegisterCache::read(Variable variable, const Form &form) {
  // What is kept for long would only be spilled, and the frame has it already.
  const auto found = entries.find(variable);
  if (found != entries.end()) {
    const Entry &entry = found->second;
    if (entry.hasNewScalars || entry.hasNewVector || entry.epoch + 1 >= streams.epoch())
      return {form, entry.datum.base, entry.datum.step, entry.datum.vector, entry.datum.zeros};
  }

  const auto scalar = [&](size_t field) {
    return streams.read(streams.i64, currentFrame, homeOffset(variable, form) + field);
  };
  Datum datum{form};
  datum.base = form.anchor == Anchor::Held ? scalar(offsetof(Home, base)) : fixedBase(form);
  datum.step = form.steps != kNoPattern ? scalar(offsetof(Home, step)) : streams.scalar.getInt64(0);
  if (form.hasVector())
    datum.vector =
        streams.load(vectorAddress(variable, form), form.vector == VectorKind::Wide ? 64 : 32);
  if (form.hasScalars() || form.hasVector())
    entries[variable] = {datum, false, false, streams.epoch()};
  return datum;
}

void RegisterCache::write(Variable variable, const Datum &datum) {
  const Form &form = datum.form;
  const bool hasVector = form.hasVector() && variable < kFirstSlot;
  if (!tables.isTracked(variable) || (!form.hasScalars() && !hasVector)) {
    entries.erase(variable);
    return;
  }
  // A pointer that moves on keeps its vector where it lies.
  Entry &entry = entries[variable];
  const bool keepsVector = !entry.hasNewVector && entry.datum.vector == datum.vector;
  entry = {datum, form.hasScalars(), hasVector && !keepsVector, streams.epoch(), streams.mark()};
}

void RegisterCache::flush(const State &state, Occupied occupied,
                          llvm::function_ref<Value *()> mask) {
  std::erase_if(entries, [&](const auto &entry) { return state[entry.first] == kNoForm; });
  for (auto &[variable, entry] : entries) {
    const Datum &datum = entry.datum;
    const Form &form = datum.form;
    if (entry.hasNewScalars && form.anchor == Anchor::Held)
      streams.write(datum.base, currentFrame, homeOffset(variable, form) + offsetof(Home, base));
    if (entry.hasNewScalars && form.steps != kNoPattern)
      streams.write(datum.step, currentFrame, homeOffset(variable, form) + offsetof(Home, step));
    if (entry.hasNewVector) {
      const RegSet shared = form.vector == VectorKind::Wide ? occupied.wide : occupied.words;
      // Stored as soon as it is made, it frees the host's register.
      streams.insertAt(entry.written, [&] {
        streams.store(datum.vector, vectorAddress(variable, form),
                      (shared & setOf(variable)) != 0 ? mask() : nullptr);
      });
    }
    entry.hasNewScalars = entry.hasNewVector = false;
  }
}

} // namespace vx::simx::jit
