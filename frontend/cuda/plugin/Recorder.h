// Takes the place of Clang's printer of diagnostics, and writes the pass's report.
#pragma once

#include "frontend/cuda/PassReport.h"
#include "frontend/cuda/plugin/Mender.h"

#include "clang/Frontend/TextDiagnosticPrinter.h"

namespace clang {
class CompilerInstance;
class Sema;
} // namespace clang

namespace vx {

class Recorder : public clang::DiagnosticConsumer {
public:
  /// The compiler owns it.
  static Recorder &install(clang::CompilerInstance &compiler, const std::string &reportPath);

  /// From now on each diagnostic is taken down with where Sema stands.
  void observe(const clang::Sema &observed);

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;
  void EndSourceFile() override;

  Mender mender;

private:
  Recorder(clang::CompilerInstance &compiler, std::string reportPath);

  void begin(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic);
  void noteCircumstances(Complaint &complaint, bool isError);
  void print(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic);

  clang::CompilerInstance &compiler;
  const std::string reportPath;
  const clang::Sema *sema = nullptr;
  bool isQuiet = false;

  std::string printed;
  llvm::raw_string_ostream stream{printed};
  clang::TextDiagnosticPrinter printer;

  PassReport report;
  /// The finding to which notes belong, unless its diagnostic is not to be shown.
  std::optional<size_t> latest;
  std::vector<Complaint> complaints;
};

} // namespace vx
