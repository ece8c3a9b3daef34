// Finds the repairs that answer a diagnostic (Repairs.h), and makes them in copies of the files.
#pragma once

#include "frontend/cuda/PassReport.h"
#include "frontend/cuda/plugin/Repairs.h"

#include "clang/Basic/SourceManager.h"

#include <map>
#include <set>

namespace vx {

/// A diagnostic, with what the repairs need to know of it.
struct Complaint {
  unsigned id;
  bool wantsRepair;
  clang::SourceLocation place;
  clang::SourceRange range = {};
  std::vector<std::pair<unsigned, clang::SourceLocation>> notes = {};
  /// The start of the __host__ __device__ function that it lies in, if both sides must compile
  /// that.
  clang::SourceLocation sharedFunction = {};
  /// It lies in the other side's function, or in an operand that is not evaluated.
  bool makesNoCode = false;
};

class Mender {
public:
  Mender(const clang::SourceManager &sources, const clang::LangOptions &language)
      : sources(sources), language(language) {}

  void answer(const Complaint &complaint);
  /// Does nothing in a system header.
  void mendAt(clang::SourceRange place, const Repair &repair);
  /// Their paths start with `stem`. The report gets them, and what was mended.
  llvm::Error writeCopies(const std::string &stem, PassReport &report) const;

  /// As file:line:column, or "".
  std::string describe(clang::SourceLocation place) const;

private:
  /// In the user's macro that holds the token, or else where a macro of ours is used.
  clang::SourceLocation whereWritten(clang::SourceLocation place) const;
  std::vector<clang::SourceRange> findPlaces(const Complaint &complaint,
                                             const Repair &repair) const;

  const clang::SourceManager &sources;
  const clang::LangOptions &language;
  /// By path, since a file may be included twice.
  std::map<std::string, SourceText> files;
  /// The repairs that go over a whole file need to do so only once.
  std::set<std::pair<const SourceText *, const Repair *>> sweeps;
  PassReport made;
};

} // namespace vx
