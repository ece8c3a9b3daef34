// Singles that a straight run has put on the stack without making their NaNs canonical.
//
// In a kernel that spills its sums, doing that at each store costs more than the arithmetic. So the
// run only notes whether it has stored any NaN, and mends those rows before anything can see them.
#pragma once

#include "simx/translator/emit/Values.h"

#include <set>

namespace vx::simx::jit {

class RawSpills {
public:
  RawSpills(Streams &streams, Values &values) : streams(streams), values(values) {}

  /// `height` is that of a word in the stack.
  void add(uint32_t height, const Bundle &singles);
  void remove(uint32_t height) { heights.erase(height); }
  bool contains(uint32_t height) const { return heights.contains(height); }
  bool empty() const { return heights.empty(); }

  /// It syncs. The stores were made by the lanes in `mask`.
  void mend(llvm::Value *stackRows, llvm::Value *mask);

private:
  void test(const Bundle &a, const Bundle &b);

  Streams &streams;
  Values &values;
  std::set<uint32_t> heights;
  Bundle hasNans;
  Bundle untested; ///< One comparison serves two values.
};

} // namespace vx::simx::jit
