// Runs simx's suite of kernels, at sizes that Oclgrind can finish, through one API. Prints a line
// of JSON for each launch, and saves its output for the other side to compare with.
//
// Usage: OneSide cuda|opencl KERNELS.cl FOLDER REPEATS [NAME...]
#include "../simx/Instructions.cuh"

#include "../simx/Sides.cuh"

namespace {

std::vector<Case> smallSuite() {
  constexpr unsigned k = 1024;
#define VX_KERNEL(name) #name, reinterpret_cast<const void *>(name)
  // clang-format off
  return {
    {VX_KERNEL(triad),          256 * k, 256 * k,    256,      {256 * k}, {256 * k}, 256 * k},
    {VX_KERNEL(transpose),      512,     {512, 512}, {16, 16}, {256 * k}, {}, 256 * k},
    {VX_KERNEL(naive_sgemm),    96,      {96, 96},   {16, 16}, {96 * 96}, {96 * 96}, 96 * 96},
    {VX_KERNEL(tiled_sgemm),    96,      {96, 96},   {16, 16}, {96 * 96}, {96 * 96}, 96 * 96},
    {VX_KERNEL(stencil),        384,     {384, 384}, {32, 8},  {384 * 384}, {}, 384 * 384},
    {VX_KERNEL(reduction),      128 * k, 128 * k,    256,      {128 * k}, {}, k / 2},
    {VX_KERNEL(scan),           32 * k,  32 * k,     256,      {32 * k, 100}, {}, 32 * k, false},
    {VX_KERNEL(collatz),        8 * k,   8 * k,      256,      {8 * k, 1000000}, {}, 8 * k, false},
    {VX_KERNEL(nbody),          512,     512,        128,      {3 * 512}, {512}, 512},
    {VX_KERNEL(transcendental), 128 * k, 128 * k,    256,      {128 * k}, {128 * k}, 128 * k},
    {VX_KERNEL(gather),         64 * k,  64 * k,     256,      {512 * k, 64 * k}, {64 * k}, 64 * k},
    {VX_KERNEL(histogram),      512 * k, 32 * k,     256,      {512 * k, 1 << 20}, {}, 256, false},
    {VX_KERNEL(local_sort),     4 * k,   4 * k,      128,      {96 * k}, {}, 4 * k},
    {VX_KERNEL(double_orbit),   4 * k,   4 * k,      256,      {4 * k}, {4 * k}, 4 * k},
  };
  // clang-format on
#undef VX_KERNEL
}

/// The first side to run leaves its output in the file, and later ones must agree with it.
void compareOrSave(const Case &test, const Words &output, const std::string &path) {
  Words saved(output.size());
  if (!std::ifstream(path, std::ios::binary)
           .read(reinterpret_cast<char *>(saved.data()), 4 * saved.size()))
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char *>(output.data()), 4 * output.size());
  else
    require(!std::ranges::equal(output, saved,
                                [&](uint32_t a, uint32_t b) { return agree(test, a, b); }),
            "comparing the outputs");
}

template <class Side>
Time measure(Side side, const Case &test, const std::string &folder, int repeats) {
  Time time = timeOf([&] { side.run(); });
  compareOrSave(test, side.output(), folder + "/" + test.name);
  for (int i = 1; i < repeats; ++i)
    time.keepBest(timeOf([&] { side.run(); }));
  return time;
}

} // namespace

int main(int argc, char **argv) {
  require(argc < 5, "reading the arguments");
  const bool isCuda = argv[1] == std::string("cuda");
  const OpenCl *openCl = isCuda ? nullptr : new OpenCl(argv[2]);
  const int repeats = std::stoi(argv[4]);
  const std::vector<std::string> wanted(argv + 5, argv + argc);
  for (const Case &test : smallSuite()) {
    if (!wanted.empty() && std::ranges::count(wanted, test.name) == 0)
      continue;
    std::vector<Words> buffers = {generate(test.a, 1), generate(test.b, 2),
                                  Words(test.outputWords)};
    const uint64_t before = isCuda ? instructionsSoFar(Unit::Warp) : 0;
    const Time time = isCuda ? measure(OnSimx(test, buffers), test, argv[3], repeats)
                             : measure(OnOpenCl(*openCl, test, buffers), test, argv[3], repeats);
    const uint64_t instructions = isCuda ? (instructionsSoFar(Unit::Warp) - before) / repeats : 0;
    std::printf(R"({"name": "%s", "wall": %.9f, "cpu": %.9f, "instructions": %lu})"
                "\n",
                test.name, time.wall, time.cpu, instructions);
  }
}
