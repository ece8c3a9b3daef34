// cuFFT's exported functions, and the table of plans that their handles index.

#include "ops/cufft/Transform.h"

#include <cufftXt.h>

#include <functional>
#include <map>
#include <mutex>
#include <optional>

using namespace vx::cufft;

namespace {

constexpr Results<cufftResult> kResults = {CUFFT_INVALID_VALUE, CUFFT_NOT_SUPPORTED,
                                           CUFFT_ALLOC_FAILED, CUFFT_EXEC_FAILED};

struct FftPlan {
  std::optional<Transform> transform;
  cudaStream_t stream = nullptr;
  Workspace area;
  bool allocatesArea = true;

  const Transform &made() const {
    if (!transform)
      refuseWith(CUFFT_INVALID_PLAN, "plan", "has no sizes yet; cufftMakePlanMany gives it some");
    return *transform;
  }
};

class PlanTable {
public:
  cufftHandle add(const FftPlan &plan) {
    const std::scoped_lock lock(mutex);
    plans[++lastHandle] = plan;
    return lastHandle;
  }

  FftPlan &operator[](cufftHandle handle) {
    const std::scoped_lock lock(mutex);
    return find(handle)->second;
  }

  void remove(cufftHandle handle) {
    const std::scoped_lock lock(mutex);
    plans.erase(find(handle));
  }

private:
  std::map<cufftHandle, FftPlan>::iterator find(cufftHandle handle) {
    const auto place = plans.find(handle);
    if (place == plans.end())
      refuseWith(CUFFT_INVALID_PLAN, "plan", "is " + std::to_string(handle) + ", which is no plan");
    return place;
  }

  std::mutex mutex;
  std::map<cufftHandle, FftPlan> plans;
  cufftHandle lastHandle = 0;
};

/// It is never destroyed, so static destructors may destroy plans.
PlanTable &plans() {
  static auto *const table = new PlanTable;
  return *table;
}

/// Reading a transform's arguments may refuse them, so it waits until that is caught.
using Description = std::function<Transform()>;

Description basic(const Dims &sizes, cufftType type, int batch = 1) {
  return [=] { return Transform{sizes, type, batch}; };
}

template <class Int> Description many(__VX_FFT_MANY(Int)) {
  return [=] {
    if (rank < 1 || rank > kMostAxes)
      refuse("rank", "is " + std::to_string(rank) + ", but must be 1 to 3");
    requireNonNull("n", n);
    const auto listed = [&](const Int *items) {
      Dims dims;
      for (int axis = 0; axis < rank; ++axis)
        dims.append(items[axis]);
      return dims;
    };
    if (!inembed && !onembed)
      return Transform{listed(n), type, batch};
    if (!inembed || !onembed)
      refuse("inembed", "and 'onembed' must both be null, or neither");
    requireAtLeast("istride", istride, 1);
    requireAtLeast("ostride", ostride, 1);
    requireAtLeast("idist", idist, 1);
    requireAtLeast("odist", odist, 1);
    return Transform{listed(n),
                     type,
                     batch,
                     {listed(inembed), istride, idist},
                     {listed(onembed), ostride, odist}};
  };
}

cufftResult create(const char *routine, cufftHandle *handle, const Description &describe) {
  return kResults.of(routine, [&] {
    requireNonNull("plan", handle);
    *handle = 0; // No plan has it, so a refused plan cannot be taken for an earlier one.
    FftPlan plan;
    if (describe)
      plan.area.bytes = plan.transform.emplace(describe()).check();
    *handle = plans().add(plan);
  });
}

cufftResult make(const char *routine, cufftHandle handle, const Description &describe,
                 size_t *workSize) {
  return kResults.of(routine, [&] {
    FftPlan &plan = plans()[handle];
    if (plan.transform)
      refuseWith(CUFFT_INVALID_PLAN, "plan", "has been made already");
    const Transform transform = describe();
    plan.area.bytes = transform.check();
    plan.transform = transform;
    if (workSize)
      *workSize = plan.area.bytes;
  });
}

cufftResult measure(const char *routine, std::optional<cufftHandle> handle,
                    const Description &describe, size_t *workSize) {
  return kResults.of(routine, [&] {
    if (handle)
      plans()[*handle];
    requireNonNull("workSize", workSize);
    *workSize = describe().check();
  });
}

cufftResult execute(const char *routine, cufftHandle handle, std::optional<cufftType> type,
                    void *in, void *out, int direction) {
  return kResults.of(routine, [&] {
    const FftPlan &plan = plans()[handle];
    if (type && type != plan.made().type)
      refuse("plan", "is for another type of transform");
    if (!plan.allocatesArea && !plan.area.data)
      refuseWith(CUFFT_NO_WORKSPACE, "plan", "has no work area; cufftSetWorkArea gives it one");
    plan.made().execute(in, out, direction, plan.stream, plan.area);
  });
}

} // namespace

cufftResult cufftGetVersion(int *version) {
  return kResults.of(__func__, [&] {
    requireNonNull("version", version);
    *version = CUFFT_VERSION;
  });
}

cufftResult cufftGetProperty(libraryPropertyType type, int *value) {
  return kResults.of(__func__, [&] {
    getVersionPart({CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH}, type, value);
  });
}

cufftResult cufftCreate(cufftHandle *plan) { return create(__func__, plan, nullptr); }

cufftResult cufftDestroy(cufftHandle plan) {
  return kResults.of(__func__, [&] { plans().remove(plan); });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return kResults.of(__func__, [&] { plans()[plan].stream = stream; });
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate) {
  return kResults.of(__func__, [&] {
    // A plan that is made already has its area.
    if (FftPlan &own = plans()[plan]; !own.transform)
      own.allocatesArea = autoAllocate != 0;
  });
}

cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea) {
  return kResults.of(__func__, [&] {
    FftPlan &own = plans()[plan];
    if (workArea)
      requireDeviceMemory("workArea", workArea, sizeof(cufftDoubleComplex));
    own.area.data = workArea;
  });
}

cufftResult cufftGetSize(cufftHandle plan, size_t *workSize) {
  return measure(__func__, plan, [&] { return plans()[plan].made(); }, workSize);
}

#define VX_FFT_PLANNER(suffix, description, ...)                                                   \
  cufftResult cufftMakePlan##suffix(cufftHandle plan, __VA_ARGS__, size_t *workSize) {             \
    return make(__func__, plan, description, workSize);                                            \
  }                                                                                                \
  cufftResult cufftGetSize##suffix(cufftHandle plan, __VA_ARGS__, size_t *workSize) {              \
    return measure(__func__, plan, description, workSize);                                         \
  }

#define VX_FFT_ALL_PLANNERS(suffix, description, ...)                                              \
  VX_FFT_PLANNER(suffix, description, __VA_ARGS__)                                                 \
  cufftResult cufftPlan##suffix(cufftHandle *plan, __VA_ARGS__) {                                  \
    return create(__func__, plan, description);                                                    \
  }                                                                                                \
  cufftResult cufftEstimate##suffix(__VA_ARGS__, size_t *workSize) {                               \
    return measure(__func__, std::nullopt, description, workSize);                                 \
  }

#define VX_FFT_MANY(type)                                                                          \
  many(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch)

VX_FFT_ALL_PLANNERS(1d, basic(Dims(nx), type, batch), __VX_FFT_1D)
VX_FFT_ALL_PLANNERS(2d, basic(Dims(nx, ny), type), __VX_FFT_2D)
VX_FFT_ALL_PLANNERS(3d, basic(Dims(nx, ny, nz), type), __VX_FFT_3D)
VX_FFT_ALL_PLANNERS(Many, VX_FFT_MANY(type), __VX_FFT_MANY(int))
VX_FFT_PLANNER(Many64, VX_FFT_MANY(type), __VX_FFT_MANY(long long))

cufftResult cufftXtMakePlanMany(__VX_FFT_TYPED) {
  const auto typed = [&] { return VX_FFT_MANY(typeFor(inputtype, outputtype, executiontype))(); };
  return make(__func__, plan, typed, workSize);
}

cufftResult cufftXtGetSizeMany(__VX_FFT_TYPED) {
  const auto typed = [&] { return VX_FFT_MANY(typeFor(inputtype, outputtype, executiontype))(); };
  return measure(__func__, plan, typed, workSize);
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata, cufftComplex *odata,
                         int direction) {
  return execute(__func__, plan, CUFFT_C2C, idata, odata, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *idata, cufftComplex *odata) {
  return execute(__func__, plan, CUFFT_R2C, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *idata, cufftReal *odata) {
  return execute(__func__, plan, CUFFT_C2R, idata, odata, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleComplex *odata,
                         int direction) {
  return execute(__func__, plan, CUFFT_Z2Z, idata, odata, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *idata, cufftDoubleComplex *odata) {
  return execute(__func__, plan, CUFFT_D2Z, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleReal *odata) {
  return execute(__func__, plan, CUFFT_Z2D, idata, odata, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction) {
  return execute(__func__, plan, std::nullopt, input, output, direction);
}
