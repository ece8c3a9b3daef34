#include "frontend/cuda/plugin/Mender.h"

#include "clang/Basic/FileManager.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace vx {

SourceLocation Mender::whereWritten(SourceLocation place) const {
  const SourceLocation spelled = sources.getSpellingLoc(place);
  const bool isUsers =
      !sources.isInSystemHeader(spelled) && !sources.isWrittenInScratchSpace(spelled);
  return isUsers ? spelled : sources.getFileLoc(place);
}

std::vector<SourceRange> Mender::findPlaces(const Complaint &complaint,
                                            const Repair &repair) const {
  std::vector<SourceRange> notes;
  for (const auto &[id, place] : complaint.notes)
    if (id == repair.note)
      notes.emplace_back(whereWritten(place));
  // A clash with one of CUDA's own declarations is the user's to resolve.
  if (repair.note != kAnyDiagnostic &&
      (notes.empty() ||
       (repair.place != RepairPlace::Error && sources.isInSystemHeader(notes[0].getBegin()))))
    return {};

  std::vector<SourceRange> places = {whereWritten(complaint.place)};
  switch (repair.place) {
  case RepairPlace::Error:
    return places;
  case RepairPlace::Range:
    return {{sources.getSpellingLoc(complaint.range.getBegin()),
             sources.getSpellingLoc(complaint.range.getEnd())}};
  case RepairPlace::Function:
    return {sources.getExpansionLoc(complaint.sharedFunction)};
  case RepairPlace::Callee:
    return complaint.makesNoCode ? notes : std::vector<SourceRange>();
  case RepairPlace::Note:
    return notes;
  case RepairPlace::ErrorAndNote:
    llvm::append_range(places, notes);
    return places;
  case RepairPlace::Files:
    for (SourceLocation place = complaint.place; place.isMacroID();) {
      place = sources.getImmediateExpansionRange(place).getBegin();
      places.emplace_back(sources.getSpellingLoc(place));
    }
    return places;
  }
}

void Mender::answer(const Complaint &complaint) {
  if (!complaint.wantsRepair)
    return;
  for (const Repair &repair : repairs())
    if (repair.error == kAnyDiagnostic || repair.error == complaint.id)
      for (const SourceRange place : findPlaces(complaint, repair))
        mendAt(place, repair);
}

void Mender::mendAt(SourceRange place, const Repair &repair) {
  if (place.isInvalid() || sources.isInSystemHeader(place.getBegin()))
    return;
  const auto [id, first] = sources.getDecomposedSpellingLoc(place.getBegin());
  const auto [lastId, last] = sources.getDecomposedSpellingLoc(place.getEnd());
  const OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
  if (!file || lastId != id)
    return;
  const std::string path = sources.getFileManager().getCanonicalName(*file).str();
  SourceText &source = files.try_emplace(path, sources.getBufferData(id), language).first->second;
  const Site site{source.tokenAt(first), source.tokenAt(last)};
  if (site.last >= source.size() ||
      (repair.place == RepairPlace::Files && !sweeps.emplace(&source, &repair).second))
    return;
  repair.apply(source, site);
  for (const size_t offset : source.takeNewEdits())
    made.push_back({Finding::Kind::Repair,
                    (file->getName() + ":" + Twine(sources.getLineNumber(id, offset))).str(),
                    repair.subject.str()});
}

llvm::Error Mender::writeCopies(const std::string &stem, PassReport &report) const {
  llvm::append_range(report, made);
  for (const auto &[path, source] : files) {
    if (!source.isEdited())
      continue;
    const std::string copy = stem + "-" + llvm::utohexstr(llvm::xxh3_64bits(path));
    const auto write = [&](raw_ostream &file) {
      file << source.edited();
      return llvm::Error::success();
    };
    if (llvm::Error error = llvm::writeToOutput(copy, write))
      return error;
    report.push_back({Finding::Kind::MendedFile, path, copy});
  }
  return llvm::Error::success();
}

std::string Mender::describe(SourceLocation place) const {
  return place.isValid() ? sources.getFileLoc(place).printToString(sources) : "";
}

} // namespace vx
