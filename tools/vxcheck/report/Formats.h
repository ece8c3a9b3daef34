// A report as text, JSON and SARIF. docs/vxcheck.md describes each.
#pragma once

#include "tools/common/Sources.h"
#include "tools/vxcheck/report/Report.h"

namespace vx::check {

std::string formatEntry(const Entry &entry, tools::SourceFiles &sources);
/// What follows the entries, once the program has ended.
std::string formatSummary(const Report &report);
/// For all the entries, in the format of --suppressions.
std::string formatSuppressions(const Report &report);
/// The action, and the thread that took it.
std::string describe(const Event &event);

std::string formatJson(const Report &report);
std::string formatSarif(const Report &report);

} // namespace vx::check
