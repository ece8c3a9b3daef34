// Runs each kernel of the suite on simx and on an OpenCL in turn, checks that the results agree,
// and prints a line of JSON for it. bench/simx/run builds this and presents the figures.
//
// Usage: VersusOpenCl KERNELS.cl REPEATS SCALE [NAME...]
#include "Instructions.cuh"

#include "Sides.cuh"

#include <thread>

namespace {

constexpr int kRounds = 3;
/// A peer's threads spin for a while after a launch.
constexpr std::chrono::milliseconds kTimeToSettle{50};

void print(const char *name, Time time) {
  std::printf(R"(, "%s": {"wall": %.9f, "cpu": %.9f})", name, time.wall, time.cpu);
}

void measure(const OpenCl &openCl, const Case &test, int repeats) {
  std::vector<Words> buffers = {generate(test.a, 1), generate(test.b, 2), Words(test.outputWords)};
  OnSimx simx(test, buffers);
  OnOpenCl peer(openCl, test, buffers);

  const uint64_t before = instructionsSoFar(Unit::Warp);
  const Time simxFirst = timeOf([&] { simx.run(); });
  const uint64_t instructions = instructionsSoFar(Unit::Warp) - before;
  const Time peerFirst = timeOf([&] { peer.run(); });
  // simx translates in the background. A kernel may add to its output, so both sides run alike.
  const auto bestOf = [](auto &side, int count) {
    Time best;
    for (int i = 0; i < count; ++i)
      best.keepBest(timeOf([&] { side.run(); }));
    std::this_thread::sleep_for(kTimeToSettle);
    return best;
  };
  Time simxWarm, peerWarm;
  for (int round = 0; round < kRounds; ++round) {
    simxWarm.keepBest(bestOf(simx, repeats));
    peerWarm.keepBest(bestOf(peer, repeats));
  }

  const Words ours = simx.output();
  const Words theirs = peer.output();
  for (size_t i = 0; i < ours.size(); ++i)
    if (!agree(test, ours[i], theirs[i])) {
      std::fprintf(stderr, "%s: word %zu is %08x on simx and %08x on the peer\n", test.name, i,
                   ours[i], theirs[i]);
      std::exit(1);
    }

  std::printf(R"({"name": "%s", "instructions": %lu)", test.name, instructions);
  print("simx_first", simxFirst);
  print("simx", simxWarm);
  print("peer_first", peerFirst);
  print("peer", peerWarm);
  std::puts("}");
}

} // namespace

int main(int argc, char **argv) {
  require(argc < 4, "reading the arguments");
  const OpenCl openCl(argv[1]);
  const std::vector<std::string> wanted(argv + 4, argv + argc);
  for (const Case &test : suite(std::stoi(argv[3])))
    if (wanted.empty() || std::ranges::count(wanted, test.name) != 0)
      measure(openCl, test, std::stoi(argv[2]));
}
