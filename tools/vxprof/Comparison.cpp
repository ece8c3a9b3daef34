#include "tools/vxprof/Comparison.h"

#include "support/tool/Files.h"
#include "support/tool/Report.h"
#include "tools/common/Sources.h"
#include "tools/vxprof/Table.h"
#include "tools/vxprof/Totals.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace vx::prof {
namespace {

namespace json = llvm::json;
using llvm::Error;
using llvm::formatv;

struct FigureInfo {
  const char *name;
  const char *member; ///< Of a kernel in the JSON; null for one that is a sum.
};

constexpr FigureInfo kFigures[kFigureCount] = {
    {"launches", "launches"},         {"warp instructions", "instructions"}, {"cycles", "cycles"},
    {"global transactions", nullptr}, {"bank conflicts", "bankConflicts"},   {"spills", "spills"}};
constexpr const char *kAllKernels = "all kernels";

std::optional<uint64_t> countIn(const json::Object *object, llvm::StringRef member) {
  const json::Value *value = object ? object->get(member) : nullptr;
  return value ? value->getAsUINT64() : std::nullopt;
}

uint64_t globalTransactionsOf(const json::Object &kernel) {
  const json::Object *memory = kernel.getObject("memory");
  const json::Object *global = memory ? memory->getObject("global") : nullptr;
  uint64_t sum = 0;
  for (const std::string_view kind : kAccessNames)
    sum += countIn(global ? global->getObject(kind) : nullptr, "transactions").value_or(0);
  return sum;
}

std::optional<Summary::Kernel> readKernel(const json::Object &object) {
  const std::optional<llvm::StringRef> name = object.getString("name");
  if (!name)
    return std::nullopt;
  Summary::Kernel kernel{
      name->str(), tools::printable(object.getString("label").value_or(*name)), {}};
  for (const auto [index, figure] : llvm::enumerate(kFigures))
    kernel.figures[index] =
        figure.member ? countIn(&object, figure.member) : globalTransactionsOf(object);
  return kernel.figures[Instructions] ? std::optional(kernel) : std::nullopt;
}

/// One kernel in two runs. A run that lacks it has null.
struct Pair {
  std::string label;
  const Figures *before;
  const Figures *after;

  /// Nothing unless both runs have it.
  std::optional<std::pair<uint64_t, uint64_t>> operator[](size_t figure) const {
    if (!before || !after)
      return std::nullopt;
    const std::optional<uint64_t> was = (*before)[figure];
    const std::optional<uint64_t> is = (*after)[figure];
    return was && is ? std::optional(std::pair(*was, *is)) : std::nullopt;
  }
};

const Figures *find(const Summary &run, const std::string &name) {
  const auto found = std::ranges::find(run.kernels, name, &Summary::Kernel::name);
  return found != run.kernels.end() ? &found->figures : nullptr;
}

std::vector<Pair> pairsOf(const Summary &before, const Summary &after) {
  std::vector<Pair> pairs;
  pairs.reserve(after.kernels.size());
  for (const Summary::Kernel &kernel : after.kernels)
    pairs.push_back({kernel.label, find(before, kernel.name), &kernel.figures});
  for (const Summary::Kernel &kernel : before.kernels)
    if (!find(after, kernel.name))
      pairs.push_back({kernel.label, &kernel.figures, nullptr});
  // The sum catches work that has moved to a kernel with a new name.
  if (pairs.size() > 1)
    pairs.push_back({kAllKernels, &before.total, &after.total});
  return pairs;
}

double growthPercent(uint64_t before, uint64_t after) {
  return 100 * (static_cast<double>(after) - static_cast<double>(before)) /
         static_cast<double>(before);
}

std::string formatChange(uint64_t before, uint64_t after) {
  if (before == 0)
    return "new";
  return formatv("{0}{1:f2}%", after > before ? "+" : "", growthPercent(before, after));
}

void addRows(const Pair &pair, Table &table) {
  const auto instructionsOf = [](const Figures *figures) {
    return figures ? std::to_string((*figures)[Instructions].value_or(0)) : "-";
  };
  if (!pair.before || !pair.after)
    return table.add({pair.label, kFigures[Instructions].name, instructionsOf(pair.before),
                      instructionsOf(pair.after), pair.after ? "new" : "gone"});
  for (const auto [index, figure] : llvm::enumerate(kFigures))
    if (const auto values = pair[index]; values && values->first != values->second)
      table.add({pair.label, figure.name, std::to_string(values->first),
                 std::to_string(values->second), formatChange(values->first, values->second)});
}

} // namespace

llvm::Expected<Summary> Summary::parse(llvm::StringRef text, const std::string &origin) {
  const auto refuse = [&](const std::string &why) {
    return failure("'" + origin + "' is not what vxprof --json writes: " + why);
  };
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    return refuse(toString(value.takeError()));
  const json::Object *root = value->getAsObject();
  const json::Array *kernels = root ? root->getArray("kernels") : nullptr;
  if (!kernels || root->getString("format") != "vxprof" || root->getInteger("version") != 1)
    return refuse("it is not of the format \"vxprof\", version 1");

  Summary summary;
  for (const auto [number, element] : llvm::enumerate(*kernels)) {
    const json::Object *object = element.getAsObject();
    if (object && object->getBoolean("counted") == false)
      continue;
    const std::optional<Kernel> kernel = object ? readKernel(*object) : std::nullopt;
    if (!kernel)
      return refuse(formatv("kernel {0} has no name or no instructions", number + 1));
    summary.kernels.push_back(*kernel);
    for (auto [sum, figure] : llvm::zip(summary.total, kernel->figures))
      if (figure)
        sum = sum.value_or(0) + *figure;
  }
  return summary;
}

llvm::Expected<Summary> Summary::load(const std::string &path) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  return parse((*file)->getBuffer(), path);
}

std::string comparisonReport(const Summary &before, const Summary &after) {
  Table table({"Kernel", "Figure", "Before", "After", "Change"});
  for (const Pair &pair : pairsOf(before, after))
    addRows(pair, table);
  std::string text;
  llvm::raw_string_ostream out(text);
  table.print(out, "Changes since the baseline");
  if (text.empty())
    out << "\nNo figure differs from the baseline's.\n";
  if (before.total[Cycles].has_value() != after.total[Cycles].has_value())
    out << "\nnote: cycles are not compared, since only one of the runs has them\n";
  return text;
}

Error checkGrowth(const Summary &before, const Summary &after, double maxPercent) {
  if (before.kernels.empty() || after.kernels.empty())
    return failure(formatv("--max-growth has nothing to compare, since {0} has no counted kernel",
                           before.kernels.empty() ? "the baseline" : "the run"));
  Error errors = Error::success();
  for (const Pair &pair : pairsOf(before, after))
    for (const Figure figure : {Instructions, Cycles})
      if (const auto values = pair[figure];
          values && growthPercent(values->first, values->second) > maxPercent)
        errors = joinErrors(
            std::move(errors),
            failure(formatv("the {0} of {1} have grown from {2} to {3} ({4}), which is more than "
                            "--max-growth allows",
                            kFigures[figure].name, pair.label, values->first, values->second,
                            formatChange(values->first, values->second))));
  return errors;
}

Error checkBudget(const Summary &run, Figure figure, uint64_t budget) {
  const char *name = kFigures[figure].name;
  if (run.kernels.empty())
    return failure(formatv("no kernel was counted, so the budget of {0} checks nothing", name));
  const std::optional<uint64_t> total = run.total[figure];
  if (!total)
    return failure(
        formatv("the run has no {0} to hold to a budget\n  note: set VORTEX_DRIVER=rtlsim", name));
  if (*total > budget)
    return failure(
        formatv("the kernels took {0} {1}, and the budget is {2}", *total, name, budget));
  return Error::success();
}

} // namespace vx::prof
