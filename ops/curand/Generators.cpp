// cuRAND's host API, on the operators RandomSeed and Random.

#include "ops/framework/Reporting.h"
#include "ops/framework/StreamBuffer.h"
#include "ops/operators/random/Random.h"

#include <curand.h>

#include <algorithm>
#include <utility>

using namespace vx::ops;
using Distribution = Random::Distribution;

namespace {

constexpr Results<curandStatus_t> kResults = {CURAND_STATUS_OUT_OF_RANGE, CURAND_STATUS_TYPE_ERROR,
                                              CURAND_STATUS_ALLOCATION_FAILED,
                                              CURAND_STATUS_LAUNCH_FAILURE};

/// The number of streams decides the order of the numbers.
struct Kind {
  curandRngType_t type;
  Generator generator;
  int64_t streams, legacyStreams;
};

constexpr Kind kKinds[] = {{CURAND_RNG_PSEUDO_DEFAULT, Generator::Xorwow, 4096, 4096},
                           {CURAND_RNG_PSEUDO_XORWOW, Generator::Xorwow, 4096, 4096},
                           {CURAND_RNG_PSEUDO_MRG32K3A, Generator::Mrg32k3a, 81920, 4096},
                           {CURAND_RNG_PSEUDO_PHILOX4_32_10, Generator::Philox, 65536, 65536}};

/// Whole turns of every generator, in fewer elements than a tensor may have.
constexpr size_t kMostPerLaunch = size_t{1} << 30;

} // namespace

struct curandGenerator_st {
  Kind kind;
  bool writesToHost;
  Tensor states;
  cudaStream_t stream = nullptr;
  uint64_t seed = 0;
  uint64_t position = 0;
  bool isSeeded = false;

  void seedStates() {
    if (isSeeded)
      return;
    requireSuccess(run(RandomSeed{kind.generator, states, static_cast<int64_t>(seed),
                                  static_cast<int64_t>(position)},
                       stream));
    isSeeded = true;
  }

  /// Fills `op.out`, and supplies what the operator needs to know of the generator.
  void draw(Random op) {
    void *const target = op.out.data;
    const size_t bytes = op.out.elements() * sizeOf(op.out.dtype);
    const StreamBuffer staging(writesToHost ? bytes : 0, stream);
    if (writesToHost)
      op.out.data = staging.data();
    else
      requireDeviceMemory("output", target, sizeOf(op.out.dtype));

    seedStates();
    op.generator = kind.generator;
    op.states = states;
    op.position = static_cast<int64_t>(position);
    requireSuccess(run(op, stream));
    position += op.advance();
    if (writesToHost) {
      requireSuccess(cudaMemcpyAsync(target, op.out.data, bytes, cudaMemcpyDefault, stream));
      requireSuccess(cudaStreamSynchronize(stream));
    }
  }
};

namespace {

template <class Action>
curandStatus_t withGenerator(const char *routine, curandGenerator_t generator, Action action) {
  return kResults.of(routine, [&] {
    if (!generator)
      refuseWith(CURAND_STATUS_NOT_INITIALIZED, "generator",
                 "is null; curandCreateGenerator makes one");
    action();
  });
}

curandStatus_t create(const char *routine, curandGenerator_t *generator, curandRngType_t type,
                      bool writesToHost) {
  return kResults.of(routine, [&] {
    requireNonNull("generator", static_cast<void *>(generator));
    const Kind *kind = std::ranges::find(kKinds, type, &Kind::type);
    if (kind == std::end(kKinds))
      refuse("type",
             "is " + std::to_string(type) + ", but Vortex has only XORWOW, MRG32k3a and Philox",
             Code::Unsupported);
    Tensor states(DType::Int64, {kind->streams, kRandomStateWords});
    requireSuccess(cudaMalloc(&states.data, states.elements() * sizeof(int64_t)));
    *generator = new curandGenerator_st{*kind, writesToHost, states};
  });
}

template <class T>
curandStatus_t generate(const char *routine, curandGenerator_t generator, Distribution distribution,
                        T *output, size_t n, double mean = 0, double deviation = 1) {
  return withGenerator(routine, generator, [&] {
    Random op = {{}, distribution, {}, {}, 0, mean, deviation};
    if (op.drawsPairs() && n % 2 != 0 && generator->kind.generator != Generator::Philox)
      refuseWith(CURAND_STATUS_LENGTH_NOT_MULTIPLE, "n",
                 "is " + std::to_string(n) + ", but must be even");
    for (size_t done = 0; done < n; done += kMostPerLaunch) {
      requireNonNull("output", output);
      op.out = Tensor(output + done, {std::min(n - done, kMostPerLaunch)});
      generator->draw(op);
    }
  });
}

curandStatus_t refuseQuasirandom(const char *routine, curandGenerator_t generator) {
  return withGenerator(routine, generator,
                       [] { refuse("generator", "is not quasirandom", Code::Unsupported); });
}

curandStatus_t refuseSobolTable(const char *routine, const char *table) {
  return kResults.of(routine, [&] {
    refuse(table, "are for the Sobol generators, which Vortex lacks", Code::Unsupported);
  });
}

} // namespace

curandStatus_t curandGetVersion(int *version) {
  return kResults.of(__func__, [&] {
    requireNonNull("version", version);
    *version = CURAND_VERSION;
  });
}

curandStatus_t curandGetProperty(libraryPropertyType type, int *value) {
  return kResults.of(__func__, [&] {
    getVersionPart({CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH}, type, value);
  });
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
  return create(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type) {
  return create(__func__, generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return withGenerator(__func__, generator, [&] {
    cudaFree(generator->states.data);
    delete generator;
  });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return withGenerator(__func__, generator, [&] { generator->stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return withGenerator(__func__, generator, [&] {
    if (std::exchange(generator->seed, seed) != seed)
      generator->isSeeded = false;
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return withGenerator(__func__, generator, [&] {
    generator->position = offset;
    generator->isSeeded = false;
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  return withGenerator(__func__, generator, [&] {
    if (order < CURAND_ORDERING_PSEUDO_BEST || order > CURAND_ORDERING_PSEUDO_DYNAMIC)
      refuse("order", noneOfItsValues(order));
    if (order == CURAND_ORDERING_PSEUDO_SEEDED)
      refuse("order", "is CURAND_ORDERING_PSEUDO_SEEDED, which Vortex does not have");
    const Kind &kind = generator->kind;
    generator->states.shape[0] =
        order == CURAND_ORDERING_PSEUDO_LEGACY ? kind.legacyStreams : kind.streams;
    generator->isSeeded = false;
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return withGenerator(__func__, generator, [&] { generator->seedStates(); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *output, size_t n) {
  return generate(__func__, generator, Distribution::Bits, reinterpret_cast<int32_t *>(output), n);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *output, size_t n) {
  return generate(__func__, generator, Distribution::Uniform, output, n);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *output, size_t n) {
  return generate(__func__, generator, Distribution::Uniform, output, n);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *output, size_t n,
                                    float mean, float stddev) {
  return generate(__func__, generator, Distribution::Normal, output, n, mean, stddev);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *output, size_t n,
                                          double mean, double stddev) {
  return generate(__func__, generator, Distribution::Normal, output, n, mean, stddev);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *output, size_t n,
                                       float mean, float stddev) {
  return generate(__func__, generator, Distribution::LogNormal, output, n, mean, stddev);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *output, size_t n,
                                             double mean, double stddev) {
  return generate(__func__, generator, Distribution::LogNormal, output, n, mean, stddev);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *, size_t) {
  return refuseQuasirandom(__func__, generator);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned) {
  return refuseQuasirandom(__func__, generator);
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **,
                                           curandDirectionVectorSet_t) {
  return refuseSobolTable(__func__, "vectors");
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **,
                                           curandDirectionVectorSet_t) {
  return refuseSobolTable(__func__, "vectors");
}

curandStatus_t curandGetScrambleConstants32(unsigned **) {
  return refuseSobolTable(__func__, "constants");
}

curandStatus_t curandGetScrambleConstants64(unsigned long long **) {
  return refuseSobolTable(__func__, "constants");
}
