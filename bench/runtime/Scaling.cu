// What ten times as many streams, events, ranges or nodes cost. A ratio of 10 is linear, and one of
// 100 quadratic.

#include "../../tests/runtime/process/Inputs/Workloads.cuh"
#include "../simx/Timing.cuh"

static double millisecondsOf(const Workload &workload, int count) {
  Time best;
  for (int run = 0; run < 3; ++run)
    best.keepBest(timeOf([&] { workload.run(count); }));
  return best.wall * 1e3;
}

int main() {
  printf("| Objects | 10,000, ms | 100,000, ms | Ratio |\n|---|---|---|---|\n");
  for (const Workload &workload : kWorkloads) {
    const double few = millisecondsOf(workload, 10'000);
    const double many = millisecondsOf(workload, 100'000);
    printf("| %s | %.0f | %.0f | %.1f |\n", workload.name, few, many, many / few);
    fflush(stdout);
  }
}
