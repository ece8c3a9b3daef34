// A warp's registers during a straight run: read from its frame when first needed, and written back
// when the run ends.
#pragma once

#include "simx/translator/emit/Tables.h"
#include "simx/translator/emit/Values.h"

#include <map>

namespace vx::simx::jit {

/// The registers whose vectors, of each width, hold the values of inactive lanes.
struct Occupied {
  RegSet words = 0;
  RegSet wide = 0;

  void add(const Forms &forms, const State *state);
};

class RegisterCache {
public:
  RegisterCache(Streams &streams, Tables &tables) : streams(streams), tables(tables) {}

  llvm::Value *team = nullptr;
  /// Set anew for each run, which empties the cache.
  void begin(llvm::Value *newFrame);
  llvm::Value *frame() const { return currentFrame; }

  Datum read(Variable variable, const Form &form);
  void write(Variable variable, const Datum &datum);
  /// Stores what has changed and is still live. Of `occupied` vectors, only the lanes in `mask`.
  void flush(const State &state, Occupied occupied, llvm::function_ref<llvm::Value *()> mask);

  /// Of a form whose base is not held.
  llvm::Value *fixedBase(const Form &form);
  llvm::Value *csr(isa::Csr which);

private:
  struct Entry {
    Datum datum;
    bool hasNewScalars = false;
    bool hasNewVector = false;
    unsigned epoch = 0;
    Streams::Mark written{};
  };

  llvm::Value *vectorAddress(Variable variable, const Form &form);
  int64_t homeOffset(Variable variable, const Form &form);

  Streams &streams;
  Tables &tables;
  llvm::Value *currentFrame = nullptr;
  std::map<Variable, Entry> entries;
};

} // namespace vx::simx::jit
