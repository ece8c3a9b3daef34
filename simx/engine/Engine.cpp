#include "simx/engine/Engine.h"

namespace vx::simx {

std::span<const Engine *const> availableEngines() {
#ifdef __x86_64__
  static constexpr const Engine *kEngines[] = {&kPortableEngine, &kAvx2Engine, &kAvx512Engine};
  if (__builtin_cpu_supports("x86-64-v4"))
    return kEngines;
  return {kEngines, __builtin_cpu_supports("x86-64-v3") ? 2U : 1U};
#else
  static constexpr const Engine *kEngines[] = {&kPortableEngine};
  return kEngines;
#endif
}

} // namespace vx::simx
