#include "simx/translator/Transfers.h"

namespace vx::simx {
namespace {

constexpr unsigned kXmmBytes = 16;
/// With more vector moves than this for one part, single elements are quicker.
constexpr unsigned kMaxMoves = 4;
constexpr Traits kReadsMemory{.unique = true};

struct ElementSize {
  InstId insert;
  InstId signExtend; ///< To words. For words and doublewords, a plain move.
  InstId zeroExtend;
  InstId truncatingStore;
};

const ElementSize &elementSize(unsigned bytes) {
  static constexpr ElementSize kSizes[] = {
      {Inst::kIdVpinsrb, Inst::kIdVpmovsxbd, Inst::kIdVpmovzxbd, Inst::kIdVpmovdb},
      {Inst::kIdVpinsrw, Inst::kIdVpmovsxwd, Inst::kIdVpmovzxwd, Inst::kIdVpmovdw},
      {Inst::kIdVpinsrd, kMove.narrow, kMove.narrow, kMove.narrow},
      {Inst::kIdVpinsrq, kMove.wide, kMove.wide, kMove.wide}};
  return kSizes[std::countr_zero(bytes)];
}

/// Lanes of one part that a single vector move can serve. `start` is where that move begins.
struct Group {
  int64_t start;
  uint32_t lanes;
};

class Transfer {
public:
  Transfer(Recorder &recorder, const Places &places, unsigned bytes)
      : r(recorder), lir(recorder.lir), places(places), bytes(bytes), isWide(bytes == 8),
        partLanes(Vec{isWide}.partLanes()), partBytes(partLanes * bytes) {}

  Vec load(bool isSigned) {
    if (!places.host)
      spillPointers(places.pointers);
    const InstId extend = isSigned ? elementSize(bytes).signExtend : elementSize(bytes).zeroExtend;
    Ref last;
    return Vectors::build(isWide, [&](unsigned part) {
      const bool repeats = places.host && part != 0 &&
                           std::ranges::equal(displacementsOf(part), displacementsOf(part - 1));
      return last = repeats ? last : loadPart(part, extend);
    });
  }

  void store(const Vec &values) {
    bool hasFewRuns = static_cast<bool>(places.host);
    for (unsigned part = 0; part < values.partCount(); ++part)
      hasFewRuns = hasFewRuns && runsOf(part).size() <= kMaxMoves;
    if (!hasFewRuns)
      return storeElements(values);

    for (unsigned part = 0; part < values.partCount(); ++part)
      for (const Group &run : runsOf(part)) {
        Ref mask = run.lanes != lowBits(partLanes) ? r.vectors.constantMask(run.lanes) : Ref{};
        if (!r.hasAllLanes()) {
          const Ref active = r.vectors.part(r.activeTruth(), part, values.partCount());
          mask = mask ? lir.mask(Inst::kIdKandd, {mask, active}) : active;
        }
        lir.effect(elementSize(bytes).truncatingStore,
                   {at(places.host, run.start, partBytes), values.parts[part]}, {.mask = mask});
      }
  }

private:
  std::span<const int64_t> displacementsOf(unsigned part) const {
    return std::span(places.displacements).subspan(part * partLanes, partLanes);
  }

  /// Neighbouring lanes whose elements are neighbours too.
  std::vector<Group> runsOf(unsigned part) const {
    std::vector<Group> runs;
    for (unsigned lane = 0; lane < partLanes; ++lane) {
      const int64_t start = displacementsOf(part)[lane] - lane * bytes;
      if (runs.empty() || runs.back().start != start)
        runs.push_back({start, 0});
      runs.back().lanes |= 1U << lane;
    }
    return runs;
  }

  /// Lanes whose elements lie within one vector's length.
  std::vector<Group> clustersOf(unsigned part) const {
    const std::span<const int64_t> displacements = displacementsOf(part);
    std::vector<Group> clusters;
    for (uint32_t rest = lowBits(partLanes); rest != 0; rest &= ~clusters.back().lanes) {
      Group cluster{INT64_MAX, 0};
      for (const unsigned lane : SetBits(rest))
        cluster.start = std::min(cluster.start, displacements[lane]);
      for (const unsigned lane : SetBits(rest))
        if (displacements[lane] - cluster.start < kVectorBytes)
          cluster.lanes |= 1U << lane;
      clusters.push_back(cluster);
    }
    return clusters;
  }

  Ref loadPart(unsigned part, InstId extend) {
    if (places.host) {
      if (const std::vector<Group> runs = runsOf(part); runs.size() == 1)
        return lir.vector(extend, {at(places.host, runs[0].start, partBytes)}, kReadsMemory);
      if (const std::vector<Group> clusters = clustersOf(part);
          bytes >= 4 && clusters.size() <= kMaxMoves) {
        Ref result;
        for (const Group &cluster : clusters)
          result = loadCluster(part, cluster, result);
        return result;
      }
    }
    const Ref packed = loadElements(part);
    return bytes >= 4 ? packed : lir.vector(extend, {lowBytes(packed, partBytes)});
  }

  /// Fills in the cluster's lanes of `sofar`, or all lanes if there is nothing so far.
  Ref loadCluster(unsigned part, Group cluster, Ref sofar) {
    Lanes<uint64_t> indices{};
    uint32_t wanted = 0;
    for (const unsigned lane : SetBits(cluster.lanes)) {
      indices[lane] = (displacementsOf(part)[lane] - cluster.start) / bytes;
      wanted |= 1U << indices[lane];
    }
    const auto merge = [&](InstId inst, Operand first, Operand second) {
      if (!sofar)
        return lir.vector(inst, {first, second}, kReadsMemory);
      return lir.vector(
          inst, {sofar, first, second},
          {.tied = true, .unique = true, .mask = r.vectors.constantMask(cluster.lanes)});
    };
    if (wanted == 1)
      return merge(kBroadcast.of(isWide), at(places.host, cluster.start, bytes), {});

    // The mask keeps the load from reaching past the memory that was checked.
    const Ref elements =
        lir.vector(kMove.of(isWide), {at(places.host, cluster.start, kVectorBytes)},
                   {.unique = true, .mask = r.vectors.constantMask(wanted), .zeroing = true});
    return merge(isWide ? Inst::kIdVpermq : Inst::kIdVpermd,
                 r.vectors.constantPart(isWide, indices), elements);
  }

  /// The part's elements, end to end.
  Ref loadElements(unsigned part) {
    const unsigned perXmm = kXmmBytes / bytes;
    Ref packed;
    for (unsigned first = 0; first < partLanes; first += perXmm) {
      Ref xmm = r.vectors.splat(false, 0).parts[0];
      for (unsigned i = 0; i < perXmm; ++i) {
        const Operand element = elementOf(part * partLanes + first + i);
        const Traits traits{.bytes = kXmmBytes, .unique = true};
        xmm = i == 0 && bytes >= 4
                  ? lir.vector(isWide ? Inst::kIdVmovq : Inst::kIdVmovd, {element}, traits)
                  : lir.vector(elementSize(bytes).insert,
                               {lowBytes(xmm, kXmmBytes), element, imm(i)}, traits);
      }
      packed = first == 0 ? xmm
                          : lir.vector(Inst::kIdVinserti32x4,
                                       {packed, lowBytes(xmm, kXmmBytes), imm(first / perXmm)});
    }
    return packed;
  }

  void storeElements(const Vec &values) {
    if (places.host && !r.hasAllLanes()) {
      Lanes<uint64_t> offsets;
      std::ranges::copy(places.displacements, offsets.begin());
      const Vec host = r.vectors.splat(true, Scalar{places.host});
      places = {.host = {},
                .pointers = r.vectors.map(kAdd, host, r.vectors.constant(true, offsets))};
    }
    if (!places.host)
      spillPointers(places.pointers);
    r.vectors.storeToScratch(kValueScratch, values);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Operand source =
          inScratch(kValueScratch + lane * values.laneBytes(), values.laneBytes());
      const Scalar value = r.scalars.load(isWide ? Type::U64 : Type::U32, source, kReadsMemory);
      r.scalars.store(elementOf(lane), value);
    }
  }

  /// Inactive lanes are sent to memory that nothing else uses.
  void spillPointers(Vec pointers) {
    if (!r.hasAllLanes()) {
      const Scalar idle{lir.general(Inst::kIdLea, {inScratch(kIdleScratch, 0)})};
      pointers = r.vectors.select(r.activeTruth(), pointers, r.vectors.splat(true, idle));
    }
    r.vectors.storeToScratch(kPointerScratch, pointers);
  }

  Operand elementOf(unsigned lane) {
    const Ref pointer =
        places.host
            ? places.host
            : lir.general(Inst::kIdMov, {inScratch(kPointerScratch + lane * 8, 8)}, kReadsMemory);
    return at(pointer, places.displacements[lane], bytes);
  }

  Recorder &r;
  Lir &lir;
  Places places;
  const unsigned bytes;
  const bool isWide;
  const unsigned partLanes;
  const unsigned partBytes; ///< In memory.
};

} // namespace

Vec loadLanes(Recorder &recorder, const Places &places, Type type) {
  return Transfer(recorder, places, bytesOf(type)).load(!isUnsigned(type) && !isFloat(type));
}

void storeLanes(Recorder &recorder, const Places &places, const Vec &values, unsigned bytes) {
  Transfer(recorder, places, bytes).store(values);
}

} // namespace vx::simx
