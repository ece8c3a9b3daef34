// The options that the checker needs. They reach it in a variable of the environment.
#pragma once

#include <cstdint>
#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

namespace vx::check {

struct Settings {
  static constexpr const char *kVariable = "VORTEX_CHECK_SETTINGS";

  bool findsRaces = true;
  bool findsSameValueRaces = false;
  bool findsUninitialised = true;
  bool findsPartialCopies = false;
  bool findsHostRaces = true;
  bool findsIgnoredErrors = true;
  bool findsLeaks = false;
  bool shuffles = false;
  uint64_t seed = 0;
  uint64_t historyMegabytes = 2048;
  double patienceSeconds = 2;
  /// Parts of kernels' names. With none chosen, all are checked but those skipped.
  std::vector<std::string> chosenKernels = {};
  std::vector<std::string> skippedKernels = {};

  bool filtersKernels() const { return !chosenKernels.empty() || !skippedKernels.empty(); }

  std::string format() const {
    std::ostringstream text;
    forEach(*this, [&](const auto &value) { text << value << ' '; });
    for (const std::string &part : chosenKernels)
      text << '+' << std::quoted(part);
    for (const std::string &part : skippedKernels)
      text << '-' << std::quoted(part);
    return text.str();
  }

  static Settings parse(const std::string &formatted) {
    Settings settings;
    std::istringstream text(formatted);
    // The program may have chosen a locale with a decimal comma.
    text.imbue(std::locale::classic());
    forEach(settings, [&](auto &value) { text >> value; });
    for (char sign = 0; text >> sign;)
      text >> std::quoted(
                  (sign == '+' ? settings.chosenKernels : settings.skippedKernels).emplace_back());
    return settings;
  }

private:
  static void forEach(auto &settings, auto visit) {
    visit(settings.findsRaces);
    visit(settings.findsSameValueRaces);
    visit(settings.findsUninitialised);
    visit(settings.findsPartialCopies);
    visit(settings.findsHostRaces);
    visit(settings.findsIgnoredErrors);
    visit(settings.findsLeaks);
    visit(settings.shuffles);
    visit(settings.seed);
    visit(settings.historyMegabytes);
    visit(settings.patienceSeconds);
  }
};

} // namespace vx::check
