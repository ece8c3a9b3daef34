// Loads whose lanes have taken their addresses from a few others by a shuffle, and between them
// read four words at each. ldmatrix is such a load, and a gather would take three times as long.
#pragma once

#include "simx/translator/emit/Values.h"

namespace vx::simx::jit {

class CommonRows {
public:
  static constexpr unsigned kRowBytes = 16;

  /// For a load of words through `address`, whose pattern is `offsets`.
  static std::optional<CommonRows> find(const Datum &address, const LanePattern &offsets);

  /// Where each row starts, in the scalar stream.
  llvm::SmallVector<llvm::Value *, 8> addresses(Streams &streams, llvm::Value *base) const;
  /// From those rows' addresses in the host.
  Bundle load(Streams &streams, llvm::ArrayRef<llvm::Value *> hosts) const;

private:
  struct Row {
    Pick index; ///< Before it was shuffled.
    int64_t lowestOffset;
  };

  llvm::SmallVector<Row, 8> rows;
  Lanes<unsigned> words{}; ///< That each lane reads, with all the rows laid end to end.
};

} // namespace vx::simx::jit
