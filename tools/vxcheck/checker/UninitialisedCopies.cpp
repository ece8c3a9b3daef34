#include "tools/vxcheck/checker/UninitialisedCopies.h"

#include "support/Ranges.h"

namespace vx::check {
namespace {

/// A shorter gap may be a struct's padding.
constexpr uint64_t kShortestGap = 16;

} // namespace

void checkCopyToHost(const isa::Transfer &copy, const HostStack &caller, bool isPartEnough,
                     Buffers &buffers, Reporter &reporter) {
  const std::shared_ptr<Buffer> from = buffers.find(copy.source.address);
  if (!from || !from->definedness || from->definedness->isComplete() || from->isSeenByHost)
    return;
  if (const std::shared_ptr<Buffer> to = buffers.find(copy.target.address); to && !to->isSeenByHost)
    return;

  bool isWhole = true;
  std::optional<uint64_t> firstGap;
  forEachRow(copy, [&](uint64_t /*target*/, uint64_t source) {
    const uint64_t offset = source - from->address;
    const auto findGap = [&](uint64_t length) {
      return fitsWithin(offset, copy.width, from->size)
                 ? from->definedness->findUndefined(offset, copy.width, length)
                 : std::nullopt;
    };
    isWhole = isWhole && findGap(copy.width);
    if (!firstGap && (isWhole || isPartEnough))
      firstGap = findGap(std::min(copy.width, kShortestGap));
  });
  if (!firstGap || !(isWhole || isPartEnough))
    return;

  reporter.reportAnywhere(Kind::UninitialisedCopy, caller.digest(), 0, [&] {
    const Object object = from->describe(from->address + *firstGap);
    const std::string action = "copy of " + countOf(copy.width * copy.rows * copy.slices, "byte");
    return Finding{.message = action + " to the host finds " + (isWhole ? "only" : "some") +
                              " uninitialised memory in " + describe(object),
                   .events = {Event::onHost(action, caller.portable())},
                   .object = object};
  });
}

} // namespace vx::check
