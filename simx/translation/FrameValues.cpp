#include "simx/translation/FrameValues.h"

#include "isa/model/Semantics.h"

namespace vx::simx::jit {
namespace {

Type elementOf(VectorKind kind) {
  constexpr Type kTypes[] = {Type::I64, Type::I32, Type::U32, Type::F32, Type::I64};
  return kTypes[static_cast<size_t>(kind)];
}

uint64_t withCanonicalNan(const Form &form, uint64_t value) {
  const Type type = form.vector == VectorKind::Wide ? Type::F64 : Type::F32;
  const FloatFormat format = formatOf(type);
  const bool isNan = (value & (format.signBit() - 1)) > format.infinity();
  return form.hasRawNans && isNan ? extend(type, format.canonicalNan()) : value;
}

} // namespace

uint64_t FrameValues::fixedBase(const Form &form) const {
  return form.constant + (form.anchor == Anchor::Code ? team.codeAddress : 0) +
         form.perHart * frame.csrs[frameIndexOf(isa::Csr::Mhartid)];
}

Lanes<uint64_t> FrameValues::compose(const Form &form, const Parts &parts) const {
  const LanePattern &offsets = translation.patterns[form.offsets];
  const LanePattern &steps = translation.patterns[form.steps];
  Lanes<uint64_t> values;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    values[lane] = parts.scalars.base + offsets[lane] + parts.scalars.step * steps[lane] +
                   (parts.vector[lane] << form.shift);
  if (form.hasRawNans)
    for (uint64_t &value : values)
      value = withCanonicalNan(form, value);
  return values;
}

Lanes<uint64_t> FrameValues::read(const Binding &binding) const {
  const Form &form = translation.forms[binding.form];
  Parts parts{{fixedBase(form), 0}, {}};
  if (form.anchor == Anchor::Held)
    parts.scalars.base = frame.homes()[binding.home].base;
  if (form.steps != kNoPattern)
    parts.scalars.step = frame.homes()[binding.home].step;
  if (form.vector == VectorKind::Wide)
    parts.vector = frame.wide[binding.variable];
  else if (form.hasVector())
    for (unsigned lane = 0; lane < kLanes; ++lane)
      parts.vector[lane] = extend(elementOf(form.vector), frame.words[binding.variable][lane]);
  return compose(form, parts);
}

Home FrameValues::solve(const Form &form, const Lanes<uint64_t> &values, LaneMask lanes) const {
  const LanePattern &steps = translation.patterns[form.steps];
  const auto rest = [&](unsigned lane) {
    return values[lane] - translation.patterns[form.offsets][lane];
  };
  const unsigned first = lowestLane(lanes);
  Home scalars{fixedBase(form), 0};
  if (form.steps != kNoPattern && !form.hasVector()) {
    const bool isHeld = form.anchor == Anchor::Held;
    const uint64_t origin = isHeld ? rest(first) : scalars.base;
    for (const unsigned lane : SetBits(lanes))
      if (const int64_t rows = steps[lane] - (isHeld ? steps[first] : 0); rows != 0)
        scalars.step = __int128{static_cast<int64_t>(rest(lane) - origin)} / rows;
  }
  if (form.anchor != Anchor::Held || form.vector == VectorKind::Wide)
    return scalars;

  scalars.base = rest(first) - scalars.step * steps[first];
  if (form.hasVector()) {
    // Any base will do that leaves each lane an index.
    for (const unsigned lane : SetBits(lanes))
      if (static_cast<int64_t>(rest(lane) - scalars.base) < 0)
        scalars.base = rest(lane);
    scalars.base -= (scalars.base - form.constant) & lowBits(form.knownBits);
  }
  return scalars;
}

bool FrameValues::tryFit(const Binding &binding, const Lanes<uint64_t> &values, LaneMask lanes) {
  const Form &form = translation.forms[binding.form];
  const bool isSolved = form.hasScalars() && isHomeSet[binding.home];
  Parts parts{isSolved ? frame.homes()[binding.home] : solve(form, values, lanes), {}};
  if (form.hasVector()) {
    const Lanes<uint64_t> known = compose(form, parts);
    for (unsigned lane = 0; lane < kLanes; ++lane)
      parts.vector[lane] = extend(elementOf(form.vector),
                                  static_cast<int64_t>(values[lane] - known[lane]) >> form.shift);
  }

  const Lanes<uint64_t> held = compose(form, parts);
  const uint64_t significant = binding.onlyLowWord ? UINT32_MAX : UINT64_MAX;
  LaneMask differing = 0;
  LaneMask outOfRange = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const auto value = static_cast<int64_t>(held[lane]);
    differing |= LaneMask{((held[lane] ^ values[lane]) & significant) != 0} << lane;
    outOfRange |= LaneMask{value < form.lowest || value > form.highest} << lane;
  }
  if ((differing & lanes) != 0 || (outOfRange & (form.hasVector() ? lanes : kAllLanes)) != 0 ||
      ((parts.scalars.base ^ form.constant) & lowBits(form.knownBits)) != 0 ||
      (parts.scalars.step & lowBits(form.stepZeros)) != 0)
    return false;

  if (form.hasScalars()) {
    frame.homes()[binding.home] = parts.scalars;
    isHomeSet[binding.home] = true;
  }
  if (!form.hasVector() || binding.variable >= kFirstSlot)
    return true;
  for (const unsigned lane : SetBits(lanes)) {
    if (form.vector == VectorKind::Wide)
      frame.wide[binding.variable][lane] = parts.vector[lane];
    else
      frame.words[binding.variable][lane] = parts.vector[lane];
  }
  return true;
}

bool FrameValues::fit(const Binding &binding, const Lanes<uint64_t> &values, LaneMask lanes) {
  isHomeSet.resize(translation.homeCount);
  if (tryFit(binding, values, lanes))
    return true;
  Lanes<uint64_t> words;
  std::ranges::transform(values, words.begin(),
                         [](uint64_t value) { return extend(Type::I32, value); });
  return binding.onlyLowWord && tryFit(binding, words, lanes);
}

} // namespace vx::simx::jit
