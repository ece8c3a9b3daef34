#include "tools/common/Sources.h"
#include "tools/vxprof/Findings.h"
#include "tools/vxprof/Names.h"
#include "tools/vxprof/Reports.h"
#include "tools/vxprof/Table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace vx::prof {
namespace {

using std::to_string;

constexpr const char *kNothing = "-";
constexpr size_t kMaxNameBytes = 400;
constexpr size_t kMaxSourceBytes = 72;

std::string fixed(double value, int decimals) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format("%.*f", decimals, value);
  return text;
}

std::string average(uint64_t sum, uint64_t count) {
  return count == 0 ? kNothing : fixed(ratio(sum, count), 2);
}

std::string percent(uint64_t part, uint64_t whole) {
  return whole == 0 ? kNothing : fixed(100 * ratio(part, whole), 1) + "%";
}

std::string counted(uint64_t count, llvm::StringRef one, llvm::StringRef many) {
  return to_string(count) + " " + (count == 1 ? one : many).str();
}

std::string capitalised(std::string_view word) {
  return llvm::toUpper(word.front()) + std::string(word.substr(1));
}

/// Cuts UTF-8 between characters.
std::string shortened(std::string_view text, size_t maxBytes) {
  if (text.size() <= maxBytes)
    return std::string(text);
  while ((text[maxBytes] & 0xC0) == 0x80)
    --maxBytes;
  return std::string(text.substr(0, maxBytes)) + "...";
}

class TextReport {
public:
  TextReport(const Profile &profile, size_t maxLines, llvm::raw_ostream &out)
      : profile(profile), maxLines(maxLines), out(out) {
    for (const std::unique_ptr<Kernel> &kernel : profile.kernels)
      if (kernel->isCounted)
        addKernel(*kernel);
  }

  void print() {
    printHeadline();
    printKernels();
    printMix();
    printMemory();
    if (profile.hasCycles()) {
      printCycles();
      printCaches();
    }
    printHottestLines();
    printFindings();
    printWastefulLines();
    printCopies();
    printFullNames();
    printNotes();
  }

private:
  /// A line over all kernels, since several may share a function or a template.
  struct SharedLine {
    const Place *place = nullptr;
    Totals totals;
  };

  void addKernel(const Kernel &kernel) {
    kernels.push_back(&kernel);
    costOfKernels += profile.costOf(kernel);
    costOfLines += profile.costOf(kernel.totals);
    for (const Line &line : kernel.lines) {
      SharedLine &shared = lines[line.place];
      shared.place = &line.place;
      for (const Site &site : line.sites)
        shared.totals.add(site);
    }
  }

  void printHeadline() {
    uint64_t launches = 0;
    for (const std::unique_ptr<Kernel> &kernel : profile.kernels)
      launches += kernel->launches;
    out << "vxprof: " << counted(launches, "launch", "launches") << " of "
        << counted(profile.kernels.size(), "kernel", "kernels");
    if (!profile.device.backend.empty())
      out << " on " << profile.device.backend;
    out << '\n';
  }

  void printKernels() {
    Table table({"Kernel", "Launches", "Share", "Warp\ninstructions", "Active\nlanes",
                 "Transactions\nper access", "Bank\nconflicts", "Spills"});
    for (const Kernel *kernel : kernels) {
      const Totals &totals = kernel->totals;
      const Traffic global = totals.traffic(Space::Global);
      table.add({kernel->label, to_string(kernel->launches),
                 percent(profile.costOf(*kernel), costOfKernels), to_string(totals.instructions),
                 fixed(totals.activeLanes(), 1), average(global.transactions, global.accesses),
                 to_string(totals.bankConflicts()), to_string(totals.spills())});
    }
    table.print(out, "");
  }

  void printMix() {
    Table::Row headings{"Kernel"};
    for (const std::string_view name : kClassNames)
      headings.push_back(capitalised(name));
    Table table(headings);
    for (const Kernel *kernel : kernels) {
      Table::Row row{kernel->label};
      for (const uint64_t count : kernel->totals.mix)
        row.push_back(count == 0 ? kNothing : percent(count, kernel->totals.instructions));
      table.add(row);
    }
    table.print(out, "Instruction mix");
  }

  void printMemory() {
    Table table({"Kernel", "Global\nloads", "each", "Global\nstores", "each", "Shared\nloads",
                 "each", "Shared\nstores", "each"});
    for (const Kernel *kernel : kernels) {
      Table::Row row{kernel->label};
      for (const Space space : {Space::Global, Space::Shared}) {
        for (const AccessKind kind : {AccessKind::Load, AccessKind::Store}) {
          const Traffic &traffic = kernel->totals.traffic(space, kind);
          row.push_back(to_string(traffic.accesses));
          row.push_back(average(traffic.transactions, traffic.accesses));
        }
      }
      table.add(row);
    }
    table.print(out, "Memory accesses, and the transactions of each");
  }

  void printCycles() {
    if (kernels.empty())
      return;
    Table::Row headings{"Kernel", "Cycles", "Instructions\nper cycle"};
    const std::vector<Counter> reasons = kernels.front()->stalls();
    for (const Counter &reason : reasons) {
      std::string heading = capitalised(reason.name);
      std::ranges::replace(heading, ' ', '\n');
      headings.push_back(heading);
    }
    Table table(headings);
    for (const Kernel *kernel : kernels) {
      Table::Row row{kernel->label, to_string(kernel->cycles),
                     average(kernel->totals.instructions, kernel->cycles)};
      for (const Counter &stall : kernel->stalls())
        row.push_back(percent(stall.value, kernel->cycles * profile.device.cores));
      row.resize(headings.size(), kNothing);
      table.add(row);
    }
    table.print(out, "Cycles, and the share of them lost to each kind of stall");
  }

  void printCaches() {
    if (kernels.empty())
      return;
    Table::Row headings{"Kernel"};
    for (const Cache &cache : kernels.front()->caches())
      headings.insert(headings.end(), {cache.name + "\nreads", "hits"});
    Table table(headings);
    for (const Kernel *kernel : kernels) {
      Table::Row row{kernel->label};
      for (const Cache &cache : kernel->caches()) {
        const uint64_t reads = cache.hits + cache.misses;
        row.insert(row.end(), {to_string(reads), percent(cache.hits, reads)});
      }
      row.resize(headings.size(), kNothing);
      table.add(row);
    }
    table.print(out, "Cache hits");
  }

  /// The lines with the highest scores above 0, of those that the user can change.
  template <class Score> std::vector<const SharedLine *> topLines(Score score) const {
    std::vector<const SharedLine *> top;
    for (const auto &[place, line] : lines)
      if (score(line.totals) > 0 && place.function != kStartUpCode)
        top.push_back(&line);
    std::ranges::sort(top, [&](const SharedLine *a, const SharedLine *b) {
      const auto order = score(b->totals) <=> score(a->totals);
      return order != 0 ? order < 0 : *a->place < *b->place;
    });
    top.resize(std::min(top.size(), maxLines));
    return top;
  }

  std::string labelOf(const Place &place) const {
    if (place.line == 0)
      return abbreviated(place.function) + " (no line)";
    const llvm::StringRef name = llvm::sys::path::filename(place.file);
    const bool isAmbiguous = llvm::any_of(llvm::make_first_range(lines), [&](const Place &other) {
      return other.file != place.file && llvm::sys::path::filename(other.file) == name;
    });
    return (isAmbiguous ? tools::displayPath(place.file) : tools::printable(name)) + ":" +
           to_string(place.line);
  }

  std::string sourceOf(const Place &place) {
    return shortened(sources.line(place.file, place.line), kMaxSourceBytes);
  }

  void printHottestLines() {
    Table::Row headings{"Line", "Share", "Warp\ninstructions", "Active\nlanes", "Source"};
    if (profile.hasCycles())
      headings.insert(headings.begin() + 2, "Cycles");
    Table table(headings, /*endsInProse=*/true);
    for (const SharedLine *line : topLines([&](const Totals &of) { return profile.costOf(of); })) {
      const Totals &totals = line->totals;
      Table::Row row{labelOf(*line->place), percent(profile.costOf(totals), costOfLines),
                     to_string(totals.instructions), fixed(totals.activeLanes(), 1),
                     sourceOf(*line->place)};
      if (profile.hasCycles())
        row.insert(row.begin() + 2, to_string(totals.cycles));
      table.add(row);
    }
    table.print(out, "Hottest lines");
  }

  void printFindings() {
    std::vector<std::pair<const Place *, Finding>> findings;
    for (const auto &[place, line] : lines)
      for (const Finding &finding : findingsOn(line.totals))
        if (place.function != kStartUpCode)
          findings.emplace_back(&place, finding);
    std::ranges::sort(findings, {}, [](const auto &entry) {
      return std::tuple<uint64_t, const Place &, std::string_view>(
          ~entry.second.weight, *entry.first, entry.second.cause);
    });
    Table table({"Line", "Holds on", "Finding"}, /*endsInProse=*/true);
    for (const auto &[place, finding] : llvm::ArrayRef(findings).take_front(maxLines))
      table.add({labelOf(*place), std::string(finding.reachName()),
                 std::string(finding.cause) + ": " + finding.detail});
    table.print(out, "Findings, and the GPUs on which they hold");
  }

  void printWastefulLines() {
    const auto waste = [](const Totals &totals) {
      return totals.traffic(Space::Global).excess() + totals.bankConflicts();
    };
    Table table({"Line", "Excess global\ntransactions", "Bank\nconflicts", "Source"},
                /*endsInProse=*/true);
    for (const SharedLine *line : topLines(waste))
      table.add({labelOf(*line->place), to_string(line->totals.traffic(Space::Global).excess()),
                 to_string(line->totals.bankConflicts()), sourceOf(*line->place)});
    table.print(out, "Lines that waste transactions");
  }

  void printCopies() {
    Table table({"Kind", "Count", "Bytes"});
    for (size_t kind = 0; kind < kCopyNames.size(); ++kind)
      if (const Copies &copies = profile.copies[kind]; copies.count != 0)
        table.add(
            {std::string(kCopyNames[kind]), to_string(copies.count), to_string(copies.bytes)});
    table.print(out, "Copies");
  }

  void printFullNames() {
    const char *title = "\n== Full names ==\n";
    for (const Kernel *kernel : kernels)
      if (kernel->label != kernel->name)
        out << std::exchange(title, "") << kernel->label << "\n  "
            << shortened(kernel->name, kMaxNameBytes) << '\n';
  }

  void printNotes() {
    const std::vector<std::string> notes = notesOn(profile);
    if (!notes.empty())
      out << '\n';
    for (const std::string &note : notes)
      out << "note: " << note << '\n';
  }

  const Profile &profile;
  const size_t maxLines;
  llvm::raw_ostream &out;
  std::vector<const Kernel *> kernels;
  std::map<Place, SharedLine> lines;
  uint64_t costOfKernels = 0;
  uint64_t costOfLines = 0;
  tools::SourceFiles sources;
};

} // namespace

std::vector<std::string> notesOn(const Profile &profile) {
  std::vector<std::string> notes;
  if (profile.outcome.exitStatus != 0)
    notes.push_back("the program " + profile.outcome.describe());
  if (profile.outcome.attachedProcesses == 0)
    notes.emplace_back("the program never opened a Vortex device");

  uint64_t withoutLines = 0;
  uint64_t leftOut = 0;
  for (const std::unique_ptr<Kernel> &kernel : profile.kernels) {
    const auto noteLaunches = [&](uint64_t count, const char *fate) {
      if (count != 0)
        notes.push_back(counted(count, "launch", "launches") + " of " + kernel->label + fate);
    };
    noteLaunches(kernel->faultedLaunches, " ended in a fault; the counts stop there");
    noteLaunches(kernel->unfinishedLaunches, " did not finish; the counts are of a part");
    leftOut += !kernel->isCounted;
    withoutLines += kernel->isCounted && !(kernel->symbols && kernel->symbols->hasLines());
  }
  if (leftOut != 0)
    notes.push_back("--kernel leaves out " + counted(leftOut, "kernel", "kernels"));
  if (withoutLines != 0)
    notes.push_back(counted(withoutLines, "kernel has", "kernels have") +
                    " no source lines; build with -lineinfo to see them");
  if (profile.droppedEvents != 0)
    notes.push_back("the timeline ends after " + to_string(Profile::kMaxEvents) +
                    " events; the tables count all");
  return notes;
}

std::string textReport(const Profile &profile, size_t maxLines) {
  std::string text;
  llvm::raw_string_ostream out(text);
  TextReport(profile, maxLines, out).print();
  return text;
}

} // namespace vx::prof
