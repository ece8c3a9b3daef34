// Runs each kernel of the suite on simx and on PoCL in turn, checks that the results agree, and
// prints a line of JSON for it. bench/simx/run builds this and presents the figures.
//
// Usage: VersusPocl KERNELS.cl REPEATS SCALE [NAME...]
#include "Instructions.cuh"

#include "Sides.cuh"

namespace {

void print(const char *name, Time time) {
  std::printf(R"(, "%s": {"wall": %.9f, "cpu": %.9f})", name, time.wall, time.cpu);
}

void measure(const OpenCl &pocl, const Case &test, int repeats) {
  std::vector<Words> buffers = {generate(test.a, 1), generate(test.b, 2), Words(test.outputWords)};
  OnSimx simx(test, buffers);
  OnOpenCl peer(pocl, test, buffers);

  const uint64_t before = instructionsSoFar(Unit::Warp);
  const Time simxFirst = timeOf([&] { simx.run(); });
  const uint64_t instructions = instructionsSoFar(Unit::Warp) - before;
  const Time peerFirst = timeOf([&] { peer.run(); });
  Time simxWarm, peerWarm;
  for (int i = 0; i < repeats; ++i) {
    simxWarm.keepBest(timeOf([&] { simx.run(); }));
    peerWarm.keepBest(timeOf([&] { peer.run(); }));
  }

  const Words ours = simx.output();
  const Words theirs = peer.output();
  for (size_t i = 0; i < ours.size(); ++i)
    if (!agree(test, ours[i], theirs[i])) {
      std::fprintf(stderr, "%s: word %zu is %08x on simx and %08x on PoCL\n", test.name, i, ours[i],
                   theirs[i]);
      std::exit(1);
    }

  std::printf(R"({"name": "%s", "instructions": %lu)", test.name, instructions);
  print("simx_first", simxFirst);
  print("simx", simxWarm);
  print("pocl_first", peerFirst);
  print("pocl", peerWarm);
  std::puts("}");
}

} // namespace

int main(int argc, char **argv) {
  require(argc < 4, "reading the arguments");
  const OpenCl pocl(argv[1]);
  const std::vector<std::string> wanted(argv + 4, argv + argc);
  for (const Case &test : suite(std::stoi(argv[3])))
    if (wanted.empty() || std::ranges::count(wanted, test.name) != 0)
      measure(pocl, test, std::stoi(argv[2]));
}
