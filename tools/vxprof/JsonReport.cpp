#include "isa/instructions/Disassembler.h"
#include "tools/common/Sources.h"
#include "tools/vxprof/Findings.h"
#include "tools/vxprof/Reports.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace vx::prof {
namespace {

using llvm::StringRef;
using llvm::json::OStream;
using tools::printable;

/// Members may be added without changing this.
constexpr int kFormatVersion = 1;

class ProfileWriter {
public:
  ProfileWriter(OStream &json, const Profile &profile, bool withCode)
      : json(json), profile(profile), withCode(withCode) {}

  void writeRun() {
    json.attribute("format", "vxprof");
    json.attribute("version", kFormatVersion);
    writeArray("command", profile.command, [&](auto &word) { json.value(printable(word)); });
    json.attribute("exitStatus", profile.outcome.exitStatus);
    json.attribute("backend", profile.device.backend);
    json.attribute("cores", profile.device.cores);
    if (profile.hasCycles())
      json.attribute("clockMhz", profile.device.clockMhz);
    writeValues("notes", notesOn(profile));
    writeObjects("kernels", profile.kernels, [&](auto &kernel) { writeKernel(*kernel); });
    json.attributeObject("copies", [&] { writeCopies(); });
  }

private:
  template <class Range, class Write> void writeArray(StringRef key, Range &&range, Write write) {
    json.attributeArray(key, [&] { llvm::for_each(range, write); });
  }

  template <class Range> void writeValues(StringRef key, const Range &range) {
    writeArray(key, range, [&](auto &value) { json.value(value); });
  }

  template <class Range, class Write> void writeObjects(StringRef key, Range &&range, Write write) {
    writeArray(key, range, [&](auto &element) { json.object([&] { write(element); }); });
  }

  void writeCounters(StringRef key, llvm::ArrayRef<Counter> counters) {
    json.attributeObject(key, [&] {
      for (const Counter &counter : counters)
        json.attribute(counter.name, counter.value);
    });
  }

  void writeKernel(const Kernel &kernel) {
    json.attribute("name", kernel.name);
    json.attribute("label", kernel.label);
    json.attribute("signature", kernel.signature);
    json.attribute("symbol", printable(kernel.symbol));
    json.attribute("launches", kernel.launches);
    json.attribute("faultedLaunches", kernel.faultedLaunches);
    json.attribute("unfinishedLaunches", kernel.unfinishedLaunches);
    writeObjects("shapes", kernel.shapes, [&](auto &entry) {
      writeValues("grid", entry.first.grid);
      writeValues("block", entry.first.block);
      json.attribute("sharedBytes", entry.first.sharedBytes);
      json.attribute("launches", entry.second);
    });
    json.attribute("nanoseconds", kernel.nanoseconds);
    if (profile.hasCycles())
      writeTiming(kernel);
    json.attribute("counted", kernel.isCounted);
    if (!kernel.isCounted)
      return;

    writeTotals(kernel.totals, /*withZeros=*/true);
    writeValues("laneHistogram", kernel.lanes);
    writeObjects("lines", kernel.lines, [&](const Line &line) { writeLine(kernel, line); });
  }

  void writeTiming(const Kernel &kernel) {
    json.attribute("cycles", kernel.cycles);
    writeCounters("stalls", kernel.stalls());
    json.attributeObject("caches", [&] {
      for (const Cache &cache : kernel.caches())
        json.attributeObject(cache.name, [&] {
          json.attribute("hits", cache.hits);
          json.attribute("misses", cache.misses);
        });
    });
    writeCounters("counters", kernel.counters);
  }

  void writeTotals(const Totals &totals, bool withZeros) {
    json.attribute("instructions", totals.instructions);
    json.attribute("threadInstructions", totals.threadInstructions);
    json.attribute("activeLanes", totals.activeLanes());
    json.attribute("flops", totals.flops);
    json.attribute("transactionsPerAccess", totals.transactionsPerAccess());
    json.attribute("bankConflicts", totals.bankConflicts());
    json.attribute("spills", totals.spills());
    json.attributeObject("mix", [&] {
      for (size_t index = 0; index < kClassNames.size(); ++index)
        if (withZeros || totals.mix[index] != 0)
          json.attribute(kClassNames[index], totals.mix[index]);
    });
    json.attributeObject("memory", [&] {
      for (size_t space = 0; space < kSpaceCount; ++space)
        if (withZeros || totals.traffic(static_cast<Space>(space)).accesses != 0)
          json.attributeObject(kSpaceNames[space],
                               [&] { writeSpace(totals.memory[space], withZeros); });
    });
  }

  void writeSpace(llvm::ArrayRef<Traffic> byKind, bool withZeros) {
    for (size_t kind = 0; kind < byKind.size(); ++kind)
      if (withZeros || byKind[kind].accesses != 0)
        json.attributeObject(kAccessNames[kind], [&] { writeTraffic(byKind[kind]); });
  }

  void writeTraffic(const Traffic &traffic) {
    json.attribute("accesses", traffic.accesses);
    json.attribute("transactions", traffic.transactions);
    json.attribute("fewestTransactions", traffic.fewestTransactions);
    json.attribute("bytes", traffic.bytes);
  }

  void writeLine(const Kernel &kernel, const Line &line) {
    if (line.place.line != 0) {
      json.attribute("file", printable(line.place.file));
      json.attribute("line", line.place.line);
    } else {
      json.attribute("function", line.place.function);
    }
    if (profile.hasCycles())
      json.attribute("cycles", line.totals.cycles);
    writeTotals(line.totals, /*withZeros=*/false);
    writeObjects("findings", findingsOn(line.totals), [&](const Finding &finding) {
      json.attribute("cause", StringRef(finding.cause));
      json.attribute("holdsOn", StringRef(finding.reachName()));
      json.attribute("weight", finding.weight);
      json.attribute("detail", finding.detail);
    });
    if (withCode)
      writeArray("code", line.sites, [&](const Site &site) { writeSite(kernel, site); });
  }

  /// As an array, because a page may hold many thousands. page/source.js names the elements.
  void writeSite(const Kernel &kernel, const Site &site) {
    const uint64_t address = kernel.linkedAddress(site);
    Traffic traffic;
    for (const Traffic &part : site.traffic)
      traffic += part;
    json.value({llvm::utohexstr(address, /*LowerCase=*/true), isa::disassemble(site.word, address),
                site.instructions, site.threadInstructions, site.cycles, traffic.accesses,
                traffic.transactions, traffic.fewestTransactions});
  }

  void writeCopies() {
    for (size_t kind = 0; kind < kCopyNames.size(); ++kind) {
      const Copies &copies = profile.copies[kind];
      json.attributeObject(kCopyNames[kind], [&] {
        json.attribute("count", copies.count);
        json.attribute("bytes", copies.bytes);
        json.attribute("nanoseconds", copies.nanoseconds);
      });
    }
  }

  OStream &json;
  const Profile &profile;
  const bool withCode;
};

} // namespace

void writeProfile(OStream &json, const Profile &profile, bool withCode) {
  json.object([&] { ProfileWriter(json, profile, withCode).writeRun(); });
}

std::string jsonReport(const Profile &profile) {
  std::string text;
  llvm::raw_string_ostream out(text);
  OStream json(out, /*IndentSize=*/2);
  writeProfile(json, profile, /*withCode=*/false);
  out << '\n';
  return text;
}

} // namespace vx::prof
