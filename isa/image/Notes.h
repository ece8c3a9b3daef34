// What the source said about an instruction, and its machine code does not: that a load is
// volatile, say, or that __syncwarp stands in front of it. Notes cost a run nothing. vxcheck reads
// them, and the runtime when it reports a fault.
#pragma once

#include <cstdint>

namespace vx::isa {

/// The numbers are part of the image format. A reader ignores those that it does not know.
enum class NoteKind : uint32_t {
  /// The access is atomic, or is the load that gives a compare-and-swap its first guess.
  Atomic = 0,
  /// An atomic on part of a word, done as a compare-and-swap of the whole.
  PartialAtomic = 1,
  Volatile = 2,
  /// The value of the volatile load decides a branch, as that of a flag does.
  Decisive = 3,
  /// The optimiser has moved the load to where the source might not have made it.
  Speculative = 4,
  /// The load is part of a copy of a whole object, and may be of padding.
  RawBytes = 5,
  /// The store stands for several in the source.
  Merged = 6,

  // The access is meant for the object `name`, which has `size` bytes.

  /// It lies `value` bytes into the block's shared memory.
  InSharedVariable = 7,
  /// It is the block's dynamic shared memory.
  InDynamicShared = 8,
  /// It lies `value` bytes from the address in the register `base`.
  InLocalVariable = 9,
  /// It lies `value` bytes into the image.
  InGlobalVariable = 10,

  // These happen to the active lanes just before the instruction. Their operand is `value` plus the
  // register `base`.

  /// They arrive at the warp function `name`. The operand is its member mask.
  WarpMeeting = 11,
  /// They arrive at the barrier `name`, which the whole block must reach at the same place. The
  /// operand, unless it is 0, is the same for all copies of that place in the code.
  BlockMeeting = 12,
  /// They arrive at any other barrier.
  LooseMeeting = 13,
  /// Their next fence reaches only the threads of their block.
  BlockFence = 14,
  /// They enter malloc, for that many bytes.
  HeapRequest = 15,
  /// They enter free, with that pointer.
  HeapRelease = 16,
  /// They leave either. The operand is malloc's result, or 0.
  HeapReturn = 17,

  /// The update is one of CUDA's atomic functions. Those are relaxed, whatever the instruction
  /// says.
  Relaxed = 18,
  /// The update is atomic only among the threads of its block.
  BlockAtomic = 19,
  /// The store is part of a cp.async.
  AsyncStore = 20,

  // These two happen before the instruction, as the meetings do.

  /// They commit their asynchronous copies as a group.
  AsyncCommit = 21,
  /// They wait until no more than that many groups are pending.
  AsyncWait = 22,

  /// Threads of the block that have no use for the value may make the load too, as in Triton.
  Replicated = 23,

  /// Before the instruction, the lanes come to an `if` around the barrier of this line. Unlike a
  /// `return`, that does not excuse those which then pass the barrier by.
  BarrierGuard = 24,

  /// The load stands for nothing in the source. It is misaligned if a vector of `size` bytes is,
  /// of which `name` says whether it is a "load" or a "store".
  AlignmentCheck = 25,

  /// An NVIDIA GPU would make the access as part of one vector of `size` bytes.
  VectorPart = 26,
  /// The access plainly lies inside a local variable, and so is no spill.
  InsideLocalVariable = 27,

  // These two happen before the instruction, and have the line of the declaration.

  /// The register `base` holds a value that the source never gave. `size` is an UnsetKind.
  UnsetValue = 28,
  /// A local variable of `size` bytes begins its life at the address in the register `base`.
  /// `value` is an UnsetKind.
  UnsetVariable = 29,

  /// The update is one of CUDA's _system functions, which are atomic for the host too.
  SystemAtomic = 30,
  /// Beside Atomic: the load only gives a compare-and-swap its first guess, and waits for nothing.
  FirstGuess = 31,
};

enum class UnsetKind : uint8_t {
  Scalar,     ///< Or an array of scalars.
  Member,     ///< Of an object that may be copied while only a part of it is set.
  MaskedLane, ///< Of a load in Triton that has no `other`.
};

/// Whether the note tells of something that happens before its instruction, not of that itself.
constexpr bool isEvent(NoteKind kind) {
  return (NoteKind::WarpMeeting <= kind && kind <= NoteKind::HeapReturn) ||
         kind == NoteKind::AsyncCommit || kind == NoteKind::AsyncWait ||
         kind == NoteKind::BarrierGuard || kind == NoteKind::UnsetValue ||
         kind == NoteKind::UnsetVariable;
}

} // namespace vx::isa
