// A thread runs one stream, with the generators of cuRAND's device API.

#include "Random.h"

#include <curand_kernel.h>
#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

#include <algorithm>

namespace vx::ops {
namespace {

using Distribution = Random::Distribution;

/// The step to the next subsequence is much cheaper than the jump to a thread's first.
constexpr uint32_t kSeededPerThread = 32;

template <class State> union Slot {
  State state;
  int64_t words[kRandomStateWords];
};

template <class State> constexpr int kPositionsPerTurn = 1;
template <> constexpr int kPositionsPerTurn<curandStatePhilox4_32_10> = 4;

template <class Action> void withSlots(Generator generator, const Tensor &states, Action action) {
  if (generator == Generator::Xorwow)
    action(states.as<Slot<curandStateXORWOW>>());
  else if (generator == Generator::Mrg32k3a)
    action(states.as<Slot<curandStateMRG32k3a>>());
  else
    action(states.as<Slot<curandStatePhilox4_32_10>>());
}

template <class State>
__global__ void seedStreams(Slot<State> *slots, uint32_t streams, uint64_t seed, uint64_t rounds,
                            uint32_t nextStream) {
  static_assert(sizeof *slots == sizeof slots->words);
  const uint32_t first = (blockIdx.x * kWarpThreads + threadIdx.x) * kSeededPerThread;
  State start;
  curand_init(seed, first, rounds * kPositionsPerTurn<State>, &start);
#pragma unroll 1
  for (const uint32_t stream : Steps{first, min(first + kSeededPerThread, streams), 1}) {
    State state = start;
    if (stream < nextStream)
      skipahead(kPositionsPerTurn<State>, &state);
    slots[stream].state = state;
    skipahead_subsequence(1, &start);
  }
}

/// What is drawn, and where it goes.
struct Output {
  Elements elements;
  int64_t count;
  Distribution distribution;
  double mean, deviation;

  /// A double holds each of the three kinds exactly.
  template <class State> __device__ double draw(State &state) const {
    if (elements.dtype == DType::Float64)
      return __vx::__finest_uniform(&state);
    if (elements.dtype == DType::Float32)
      return curand_uniform(&state);
    return curand(&state);
  }

  template <class T> __device__ void put(int64_t place, T value) const {
    if (place >= 0 && place < count)
      elements.at<T>(place) = value;
  }

  __device__ void putDrawn(int64_t place, double value) const {
    if (elements.dtype == DType::Float64)
      put(place, value);
    else if (elements.dtype == DType::Float32)
      put(place, static_cast<float>(value));
    else
      put(place, static_cast<uint32_t>(value));
  }

  template <class T> __device__ __noinline__ void putNormalPair(int64_t place, T u, T v) const {
    const auto pair = __vx::__normal_pair(u, v);
#pragma unroll 1
    for (int i = 0; i < 2; ++i) {
      const T normal = T(mean) + T(deviation) * (i ? pair.y : pair.x);
      put(place + i, distribution == Distribution::LogNormal ? exp(normal) : normal);
    }
  }
};

/// An earlier call has had `used` numbers of the first turn. A turn that is not used up leaves its
/// stream as it was, for the next call to take again.
template <class State>
__global__ void drawNumbers(Slot<State> *slots, uint32_t streams, uint32_t firstStream, int used,
                            int perTurn, const __grid_constant__ Output output) {
  const uint32_t turn = blockIdx.x * kWarpThreads + threadIdx.x;
  if (turn >= streams)
    return;
  State &stored = slots[firstStream + turn - (firstStream + turn < streams ? 0 : streams)].state;
  State state = stored;
#pragma unroll 1
  for (int64_t first = int64_t{turn} * perTurn - used; first < output.count;
       first += int64_t{streams} * perTurn) {
    const State before = state;
    double earlier = 0;
#pragma unroll 1
    for (int own = 0; own < perTurn; ++own) {
      const double drawn = output.draw(state);
      if (output.distribution < Distribution::Normal)
        output.putDrawn(first + own, drawn);
      else if (own % 2 == 0)
        earlier = drawn;
      else if (output.elements.dtype == DType::Float64)
        output.putNormalPair<double>(first + own - 1, earlier, drawn);
      else
        output.putNormalPair<float>(first + own - 1, earlier, drawn);
    }
    if (first + perTurn > output.count)
      state = before;
  }
  stored = state;
}

void checkStates(const Tensor &states) {
  requireDType("states", states.dtype, DType::Int64);
  requireRank("states", states, 2, 2);
  requireShape("states", states, {std::max<int64_t>(states.shape[0], 1), kRandomStateWords});
  if (!states.isContiguous() || reinterpret_cast<uintptr_t>(states.data) % sizeof(uint4) != 0)
    refuse("states", "must be contiguous, and aligned to 16 bytes");
}

void check(RandomSeed &op) { checkStates(op.states); }

void check(Random &op) {
  checkStates(op.states);
  requireDType("out", op.out.dtype,
               op.distribution == Distribution::Bits ? DTypeSet(DType::Int32)
                                                     : DType::Float32 | DType::Float64);
  if (!op.out.isContiguous())
    refuse("out", "must be contiguous");
  if (op.drawsPairs() && op.generator != Generator::Philox && op.out.elements() % 2 != 0)
    refuse("out", "must have an even number of elements");
}

Tiling tile(const RandomSeed &op) {
  return tileWarps(divideRoundingUp(op.states.shape[0], kWarpThreads * kSeededPerThread));
}

/// A thread for each stream that may have a turn.
Tiling tile(const Random &op) {
  const int64_t turns = op.out.elements() + 1;
  return tileWarps(divideRoundingUp(std::min(turns, op.states.shape[0]), kWarpThreads));
}

void launchSeeding(const RandomSeed &op, const Launch &launch) {
  withSlots(op.generator, op.states, [&]<class State>(Slot<State> *slots) {
    const uint64_t streams = op.states.shape[0];
    const uint64_t turns = static_cast<uint64_t>(op.position) / kPositionsPerTurn<State>;
    launch(seedStreams<State>, slots, streams, op.seed, turns / streams, turns % streams);
  });
}

void launchDrawing(const Random &op, const Launch &launch) {
  withSlots(op.generator, op.states, [&]<class State>(Slot<State> *slots) {
    constexpr int kPositions = kPositionsPerTurn<State>;
    const uint64_t streams = op.states.shape[0];
    const uint64_t position = op.position;
    const int perTurn = std::max(kPositions, op.drawsPairs() ? 2 : 1);
    const int used = position % kPositions;
    launch(drawNumbers<State>, slots, streams, position / kPositions % streams, used, perTurn,
           {op.out, op.out.elements(), op.distribution, op.mean, op.deviation});
  });
}

template <class Op> Parameter generatorOf() {
  return choice("generator", &Op::generator, {"xorwow", "mrg32k3a", "philox"});
}

} // namespace

VXOPS_DEFINE(RandomSeed) {
  return {.name = "random_seed",
          .summary = "sets the states of a random generator's streams",
          .parameters = {generatorOf<RandomSeed>(), updated("states", &RandomSeed::states),
                         attribute("seed", &RandomSeed::seed),
                         attribute("position", &RandomSeed::position)},
          .infer = check,
          .kernels = {{"streams", always, tile, launchSeeding}}};
}

VXOPS_DEFINE(Random) {
  return {.name = "random",
          .summary = "out = pseudorandom numbers",
          .parameters = {generatorOf<Random>(),
                         choice("distribution", &Random::distribution,
                                {"bits", "uniform", "normal", "log_normal"}),
                         updated("states", &Random::states), updated("out", &Random::out),
                         attribute("position", &Random::position), attribute("mean", &Random::mean),
                         attribute("deviation", &Random::deviation)},
          .infer = check,
          .kernels = {{"streams", always, tile, launchDrawing}}};
}

} // namespace vx::ops
