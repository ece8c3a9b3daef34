#include "frontend/cuda/PassReport.h"

namespace vx {

std::string formatReport(const PassReport &report) {
  std::string text;
  for (const Finding &finding : report)
    text += static_cast<char>(finding.kind) + finding.key + '\0' + finding.text + '\0';
  return text;
}

PassReport parseReport(llvm::StringRef text) {
  PassReport report;
  while (!text.empty()) {
    const auto kind = static_cast<Finding::Kind>(text.front());
    const auto [key, afterKey] = text.drop_front().split('\0');
    const auto [value, rest] = afterKey.split('\0');
    report.push_back({kind, key.str(), value.str()});
    text = rest;
  }
  return report;
}

} // namespace vx
