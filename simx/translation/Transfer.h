// Moves a warp between the interpreter's registers and a frame.
//
// At a checkpoint a warp's lanes fall into parties: the active ones, and for each enclosing split
// or divergent loop those that wait for their side or have left. Each party stands at a checkpoint
// of its own, whose forms say how the frame holds its registers.
#pragma once

#include "simx/engine/Warp.h"
#include "simx/translation/Translation.h"

namespace vx::simx::jit {

/// Fills in what stays the same for as long as the warp keeps its slot.
void prepareFrame(Frame &frame, Warp &warp);

/// Returns false if the warp is not as the checkpoint says. The warp itself is not changed.
bool moveIntoFrame(const Team &team, const Checkpoint &checkpoint, const Warp &warp, Frame &frame);

void moveOutOfFrame(const Team &team, const Checkpoint &checkpoint, Frame &frame, Warp &warp);

} // namespace vx::simx::jit
