// Matches Clang's errors with the repairs for them (Repairs.h), and keeps the mended copies.

#include "frontend/cuda/Dialect.h"

#include "frontend/cuda/Repairs.h"
#include "support/tool/Files.h"

namespace vx {
namespace {

using llvm::StringRef;

/// CUDA 12 has freed the names in this header, so a file gets it only if it lacks one of them.
constexpr StringRef kReferencesHeader = "vxcc/texture_references.h";
constexpr StringRef kSignsOfReferences[] = {"no template named 'texture'",
                                            "no template named 'surface'",
                                            "unknown type name 'textureReference'",
                                            "unknown type name 'surfaceReference'",
                                            "undeclared identifier 'cudaBindTexture",
                                            "undeclared identifier 'cudaBindSurface",
                                            "undeclared identifier 'cudaUnbindTexture'"};

bool lacksReferences(const Diagnostic &diagnostic) {
  const StringRef message = diagnostic.headline.message;
  return diagnostic.isError &&
         llvm::any_of(kSignsOfReferences, [&](StringRef sign) { return message.contains(sign); });
}

struct Site {
  const Repair *repair;
  const Remark *place;
};

/// Where a repair is to be made for a diagnostic; nowhere if it is not the one for it.
std::vector<const Remark *> findPlaces(const Repair &repair, const Diagnostic &diagnostic) {
  auto notesWith = [&](StringRef text) {
    std::vector<const Remark *> notes;
    for (const Remark &note : diagnostic.notes)
      if (StringRef(note.message).contains(text))
        notes.push_back(&note);
    return notes;
  };
  if (!(diagnostic.isError || repair.answersWarning) ||
      !StringRef(diagnostic.headline.message).contains(repair.error))
    return {};
  std::vector<const Remark *> places;
  if (!repair.note.empty()) {
    places = notesWith(repair.note);
    // A clash with one of CUDA's own declarations is the user's to resolve.
    if (places.empty() || (repair.place != RepairPlace::Error && isSystemHeader(places[0]->file)))
      return {};
  }
  if (repair.place == RepairPlace::Error)
    places.clear();
  else if (repair.place == RepairPlace::ErrorAndMacros)
    places = notesWith("expanded from macro");
  if (repair.place != RepairPlace::Note)
    places.push_back(&diagnostic.headline);
  return places;
}

std::map<std::string, std::vector<Site>> findSites(llvm::ArrayRef<Diagnostic> diagnostics) {
  std::map<std::string, std::vector<Site>> sites;
  for (const Diagnostic &diagnostic : diagnostics)
    for (const Repair &repair : repairs())
      for (const Remark *place : findPlaces(repair, diagnostic))
        if (!isSystemHeader(place->file))
          sites[realPath(place->file)].push_back({&repair, place});
  sites.erase("");
  return sites;
}

} // namespace

llvm::Expected<bool> MendedSources::mend(llvm::ArrayRef<Diagnostic> diagnostics) {
  // The other errors may only follow from that one.
  if (!includesReferences && llvm::any_of(diagnostics, lacksReferences)) {
    includesReferences = true;
    return true;
  }

  bool anyChanged = false;
  for (const auto &[file, sites] : findSites(diagnostics)) {
    llvm::Expected<bool> changed = edit(file, [&](SourceText &source) {
      for (const Site &site : sites) {
        const size_t token = source.tokenAt(site.place->line, site.place->column);
        if (token < source.size())
          site.repair->apply(source, token);
      }
    });
    if (!changed)
      return changed;
    anyChanged |= *changed;
  }
  return anyChanged;
}

llvm::Expected<bool> MendedSources::edit(const std::string &file,
                                         llvm::function_ref<void(SourceText &)> repair) {
  const auto known = copies.find(file);
  auto contents = readFile(known == copies.end() ? file : known->second);
  if (!contents)
    return contents.takeError();
  SourceText source((*contents)->getBuffer());
  repair(source);
  const std::string mended = source.edited();
  if (mended == (*contents)->getBuffer())
    return false;

  const std::string fresh = stem + ".mended-" + std::to_string(copies.size());
  if (llvm::Error error = writeFile(copies.try_emplace(file, fresh).first->second, mended))
    return error;
  return true;
}

Arguments MendedSources::flags(Side side) const {
  Arguments flags;
  for (const auto &[file, copy] : copies)
    append(flags, {"-Xclang", "-remap-file", "-Xclang", (file + llvm::Twine(';') + copy).str()});
  if (includesReferences)
    append(flags, {"-include", kReferencesHeader.str()});
  const bool isDevice = side == Side::Device;
  if (!copies.empty())
    append(flags, {("-D" + kInlineOnDevice + (isDevice ? "=inline" : "=")).str(),
                   ("-D" + kInlineOnHost + (isDevice ? "=" : "=inline")).str()});
  return flags;
}

} // namespace vx
