// The words and operands of PTX. It reads characters directly, since what a dot or a colon means
// depends on where it stands. Constant expressions are folded as they are read.
//
// The first error is kept and the rest of the text dropped, so every loop ends by itself.
#pragma once

#include "passes/ptx/Constants.h"
#include "passes/ptx/Syntax.h"

namespace vx::ptx {

class Scanner {
public:
  explicit Scanner(llvm::StringRef text) : rest(text) {}

  void fail(const llvm::Twine &message);
  void expected(const llvm::Twine &what);
  /// The first failure, as a TextError.
  llvm::Error takeError();

  bool isAtEnd();
  bool sees(llvm::StringRef token);
  bool accept(llvm::StringRef token);
  void expect(llvm::StringRef token);
  /// Accepts a dot and this whole word.
  bool acceptDirective(llvm::StringRef directive);
  /// The text up to the next of these characters.
  llvm::StringRef takeUntil(llvm::StringRef characters);

  llvm::StringRef name(llvm::StringRef what);
  /// What follows a dot, such as global or L2::128B.
  llvm::StringRef modifier();
  llvm::StringRef quoted();
  uint64_t count();

  Operand conditional();
  Operand unary();
  std::vector<Operand> operandList();
  /// An operand in which generic(a) and 0xFF(a) may stand.
  Operand initializer();

private:
  void skipSpace();
  llvm::StringRef take(size_t length);
  llvm::StringRef word();

  const BinaryOperator *acceptOperator(unsigned abovePrecedence);
  Integer constant(llvm::StringRef operation, const Operand &operand);
  Operand expression(unsigned abovePrecedence = 0);
  Operand combine(const BinaryOperator &operation, Operand left, Operand right);
  void descend();
  Operand closedBy(llvm::StringRef bracket, Operand operand);
  Operand application();
  Operand primary();

  Operand number();
  void badNumber(llvm::StringRef text);
  uint64_t hexadecimal(size_t length);
  double decimalFraction();
  Integer integerLiteral();

  llvm::StringRef rest;
  std::string error;
  const char *errorPlace = nullptr;
  unsigned depth = 0;
  bool isInInitializer = false;
};

} // namespace vx::ptx
