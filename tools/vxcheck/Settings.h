// The options that the checker needs. They reach it in a variable of the environment.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>

namespace vx::check {

struct Settings {
  static constexpr const char *kVariable = "VORTEX_CHECK_SETTINGS";

  bool findsRaces = true;
  bool findsSameValueRaces = false;
  bool findsUninitialised = true;
  bool findsLeaks = false;
  bool shuffles = false;
  uint64_t seed = 0;
  uint64_t historyMegabytes = 2048;
  double patienceSeconds = 2;

  std::string format() const {
    std::ostringstream text;
    forEach(*this, [&](const auto &value) { text << value << ' '; });
    return text.str();
  }

  static Settings parse(const std::string &formatted) {
    Settings settings;
    std::istringstream text(formatted);
    // The program may have chosen a locale with a decimal comma.
    text.imbue(std::locale::classic());
    forEach(settings, [&](auto &value) { text >> value; });
    return settings;
  }

private:
  static void forEach(auto &settings, auto visit) {
    visit(settings.findsRaces);
    visit(settings.findsSameValueRaces);
    visit(settings.findsUninitialised);
    visit(settings.findsLeaks);
    visit(settings.shuffles);
    visit(settings.seed);
    visit(settings.historyMegabytes);
    visit(settings.patienceSeconds);
  }
};

} // namespace vx::check
