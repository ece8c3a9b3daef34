// Reads one variable out of a frame, and fits values into one, by the variable's form.
#pragma once

#include "simx/translation/Translation.h"

namespace vx::simx::jit {

class FrameValues {
public:
  FrameValues(const Team &team, Frame &frame)
      : team(team), translation(*team.translation), frame(frame) {}

  /// Of a register. A lane that the binding is not for gets any value.
  Lanes<uint64_t> read(const Binding &binding) const;
  /// Returns false if the form cannot hold the values, or not with the scalars that it has been
  /// given for other lanes.
  bool fit(const Binding &binding, const Lanes<uint64_t> &values, LaneMask lanes);

private:
  /// A form's parts. Its vector is extended, but not shifted.
  struct Parts {
    Home scalars;
    Lanes<uint64_t> vector;
  };

  uint64_t fixedBase(const Form &form) const;
  Lanes<uint64_t> compose(const Form &form, const Parts &parts) const;
  Home solve(const Form &form, const Lanes<uint64_t> &values, LaneMask lanes) const;
  bool tryFit(const Binding &binding, const Lanes<uint64_t> &values, LaneMask lanes);

  const Team &team;
  const Translation &translation;
  Frame &frame;
  std::vector<bool> isHomeSet;
};

} // namespace vx::simx::jit
