// A recursive-descent parser that reads characters directly, since what a dot or a colon means
// depends on where it stands. Constant expressions are folded as they are read.
//
// The first error is kept and the rest of the text dropped, so every loop ends by itself.

#include "passes/ptx/Parser.h"

#include "passes/ptx/Constants.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace vx::ptx {
namespace {

using Kind = Operand::Kind;

constexpr unsigned kMaxNesting = 64;
constexpr size_t kQuotedCharacters = 24;
constexpr uint64_t kWarpSize = 32;

bool isNameCharacter(char c) { return isAlnum(c) || c == '_' || c == '$'; }

Operand integer(Integer value) {
  return {.kind = Kind::Integer, .bits = value.bits, .isUnsigned = value.isUnsigned};
}

Integer valueOf(const Operand &operand) { return {operand.bits, operand.isUnsigned}; }

template <class... Parts> Operand compound(Kind kind, Parts... parts) {
  Operand operand{.kind = kind};
  (operand.parts.push_back(std::move(parts)), ...);
  return operand;
}

Operand negative(Operand operand) {
  if (operand.kind == Kind::Integer)
    operand.bits = -operand.bits;
  else if (operand.kind == Kind::Single || operand.kind == Kind::Double)
    operand.bits ^= uint64_t{1} << (operand.kind == Kind::Single ? 31 : 63);
  else
    return compound(Kind::Minus, std::move(operand));
  return operand;
}

class Parser {
public:
  explicit Parser(StringRef text) : rest(text) {}

  Expected<std::vector<Statement>> run() {
    while (skipSpace(), !rest.empty())
      statement();
    if (!error.empty())
      return createStringError(error);
    return std::move(statements);
  }

private:
  void fail(const Twine &message) {
    if (error.empty())
      error = message.str();
    rest = {};
  }

  void expected(const Twine &what) {
    const StringRef found = rest.take_while(isPrint).take_front(kQuotedCharacters);
    fail("expected " + what + (rest.empty() ? " at the end" : " before '" + found + "'"));
  }

  void skipSpace() {
    while (rest = rest.ltrim(), rest.starts_with("//") || rest.starts_with("/*")) {
      const bool isLine = rest.starts_with("//");
      if (!isLine && !rest.drop_front(2).contains("*/"))
        fail("a comment is not closed");
      rest = rest.substr(2).split(isLine ? "\n" : "*/").second;
    }
  }

  bool sees(StringRef token) {
    skipSpace();
    return rest.starts_with(token);
  }

  bool accept(StringRef token) { return sees(token) && rest.consume_front(token); }

  void expect(StringRef token) {
    if (!accept(token))
      expected("'" + token + "'");
  }

  StringRef take(size_t length) {
    const StringRef taken = rest.take_front(length);
    rest = rest.substr(length);
    return taken;
  }

  StringRef word() { return take(rest.take_while(isNameCharacter).size()); }

  /// An asm without operands passes %% on unchanged, so one percent sign is as good as two.
  StringRef name(StringRef what) {
    if (sees("%%"))
      take(1);
    const size_t percent = rest.starts_with("%");
    const size_t length = rest.substr(percent).take_while(isNameCharacter).size();
    if (length != 0 && (percent || !isDigit(rest.front())))
      return take(percent + length);
    expected(what);
    return {};
  }

  /// What follows a dot, such as global or L2::128B.
  StringRef modifier() {
    const StringRef start = rest;
    do {
      if (word().empty())
        expected("a modifier");
    } while (rest.consume_front("::"));
    return start.drop_back(rest.size());
  }

  void statement() {
    if (accept("{"))
      statements.emplace_back(OpenBlock{});
    else if (accept("}"))
      statements.emplace_back(CloseBlock{});
    else if (accept("."))
      directive();
    else if (!accept(";"))
      labelOrInstruction();
  }

  void directive() {
    const StringRef directive = modifier();
    if (directive == "reg")
      declarations();
    else if (directive == "pragma")
      rest = rest.drop_until([](char c) { return c == ';'; });
    else
      fail("the directive '." + directive + "' is not supported");
    expect(";");
  }

  void declarations() {
    Declaration declaration;
    expect(".");
    declaration.type = modifier();
    if (declaration.type == "v2" || declaration.type == "v4") {
      declaration.vectorLength = declaration.type.back() - '0';
      expect(".");
      declaration.type = modifier();
    }
    do {
      declaration.name = name("a register's name");
      declaration.count = std::nullopt;
      if (accept("<")) {
        skipSpace();
        declaration.count = integerLiteral().bits;
        expect(">");
      }
      statements.emplace_back(declaration);
    } while (accept(","));
  }

  void labelOrInstruction() {
    Instruction instruction;
    if (accept("@"))
      instruction.guard = unary();
    instruction.opcode = name("an instruction");
    if (!instruction.guard && accept(":")) {
      statements.emplace_back(Label{instruction.opcode});
      return;
    }
    while (accept("."))
      instruction.modifiers.push_back(modifier());
    if (!sees(";") && !rest.empty())
      instruction.operands = operandList();
    expect(";");
    statements.emplace_back(std::move(instruction));
  }

  std::vector<Operand> operandList() {
    std::vector<Operand> operands;
    do
      operands.push_back(conditional());
    while (accept(","));
    return operands;
  }

  const BinaryOperator *acceptOperator(unsigned abovePrecedence) {
    // Whereas `% 2` is a remainder, `%2` is an operand that lacks its comma.
    if (sees("%") && rest.size() > 1 && isNameCharacter(rest[1]))
      return nullptr;
    const BinaryOperator *found = findOperatorAtStart(rest);
    return found && found->precedence > abovePrecedence && accept(found->spelling) ? found
                                                                                   : nullptr;
  }

  Operand conditional() {
    const SaveAndRestore restoreDepth(depth);
    Operand condition = expression();
    if (!accept("?"))
      return condition;
    descend();
    const bool holds = constant("?", condition).bits != 0;
    Operand ifTrue = closedBy(":", conditional());
    Operand ifFalse = conditional();
    return std::move(holds ? ifTrue : ifFalse);
  }

  Integer constant(StringRef operation, const Operand &operand) {
    if (operand.kind != Kind::Integer)
      fail("'" + operation + "' needs an integer constant");
    return valueOf(operand);
  }

  Operand expression(unsigned abovePrecedence = 0) {
    const SaveAndRestore restoreDepth(depth);
    Operand left = unary();
    while (const BinaryOperator *operation = acceptOperator(abovePrecedence)) {
      left = combine(*operation, std::move(left), expression(operation->precedence));
      if (left.kind != Kind::Integer)
        descend();
    }
    return left;
  }

  Operand combine(const BinaryOperator &operation, Operand left, Operand right) {
    if (left.kind == Kind::Integer && right.kind == Kind::Integer) {
      if (const std::optional<Integer> value = operation.fold(valueOf(left), valueOf(right)))
        return integer(*value);
      fail("a constant division has no result");
    }
    if (operation.spelling == "|")
      return compound(Kind::Pair, std::move(left), std::move(right));
    if (operation.spelling == "-")
      return compound(Kind::Sum, std::move(left), negative(std::move(right)));
    if (operation.spelling != "+")
      fail("'" + operation.spelling + "' needs integer constants");
    return compound(Kind::Sum, std::move(left), std::move(right));
  }

  void descend() {
    if (++depth > kMaxNesting)
      fail("an operand is nested more than " + Twine(kMaxNesting) + " deep");
  }

  Operand unary() {
    const SaveAndRestore restoreDepth(depth);
    descend();
    if (accept("+"))
      return unary();
    if (accept("-"))
      return negative(unary());
    if (accept("!")) {
      Operand operand = unary();
      return operand.kind == Kind::Integer ? integer({operand.bits == 0})
                                           : compound(Kind::Not, std::move(operand));
    }
    if (accept("~"))
      return integer({~constant("~", unary()).bits, /*isUnsigned=*/true});
    for (const StringRef cast : {"(.s64)", "(.u64)"})
      if (accept(cast))
        return integer({constant(cast, unary()).bits, cast.contains('u')});
    return primary();
  }

  Operand closedBy(StringRef bracket, Operand operand) {
    expect(bracket);
    return operand;
  }

  Operand primary() {
    if (accept("("))
      return closedBy(")", conditional());
    if (accept("["))
      return closedBy("]", {.kind = Kind::Address, .parts = operandList()});
    if (accept("{"))
      return closedBy("}", {.kind = Kind::Vector, .parts = operandList()});
    if (!rest.empty() && isDigit(rest.front()))
      return number();

    Operand operand{.kind = Kind::Name, .name = name("an operand")};
    if (operand.name == "_")
      return {.kind = Kind::Sink};
    if (operand.name == "WARP_SZ")
      return integer({kWarpSize});
    if (rest.consume_front("."))
      operand.selector = modifier();
    return operand;
  }

  Operand number() {
    if (rest.consume_front_insensitive("0f"))
      return {.kind = Kind::Single, .bits = hexadecimal(8)};
    if (rest.consume_front_insensitive("0d"))
      return {.kind = Kind::Double, .bits = hexadecimal(16)};
    const StringRef afterDigits = rest.drop_while(isDigit);
    if (afterDigits.starts_with(".") || afterDigits.starts_with_insensitive("e"))
      return {.kind = Kind::Double, .bits = bit_cast<uint64_t>(decimalFraction())};
    return integer(integerLiteral());
  }

  void badNumber(StringRef text) { fail("'" + text + "' is not a number that PTX can hold"); }

  uint64_t hexadecimal(size_t length) {
    const StringRef digits = word();
    uint64_t bits = 0;
    if (digits.size() != length || digits.getAsInteger(16, bits))
      fail("expected " + Twine(length) + " hexadecimal digits, not '" + digits + "'");
    return bits;
  }

  double decimalFraction() {
    const StringRef start = rest;
    rest = rest.ltrim("0123456789.");
    if (rest.consume_front_insensitive("e") && !rest.consume_front("-"))
      rest.consume_front("+");
    word();
    const StringRef text = start.drop_back(rest.size());
    double value = 0;
    if (!to_float(text, value))
      badNumber(text);
    return value;
  }

  Integer integerLiteral() {
    const StringRef text = word();
    const bool hasSuffix = text.ends_with_insensitive("u");
    uint64_t value = 0;
    if (text.drop_back(hasSuffix).getAsInteger(0, value))
      badNumber(text);
    return {value, hasSuffix || value > INT64_MAX};
  }

  StringRef rest;
  std::vector<Statement> statements;
  std::string error;
  unsigned depth = 0;
};

} // namespace

std::string Instruction::spelling() const {
  std::string text = opcode.str();
  for (const StringRef modifier : modifiers)
    text += "." + modifier.str();
  return text;
}

Expected<std::string>
expandTemplate(StringRef text, ArrayRef<std::optional<std::string>> immediates, unsigned serial) {
  std::string expanded;
  while (!text.empty()) {
    if (!text.consume_front("$") || text.starts_with("$")) {
      expanded += text.front();
      text = text.drop_front();
      continue;
    }
    if (text.consume_front("{:uid}")) {
      expanded += std::to_string(serial);
      continue;
    }
    const bool isBraced = text.consume_front("{");
    size_t number = 0;
    if (text.consumeInteger(10, number) || number >= immediates.size())
      return createStringError("'$' is not followed by the number of an operand");
    if (isBraced)
      text = text.split('}').second;
    expanded += immediates[number].value_or("%" + std::to_string(number));
  }
  return expanded;
}

Expected<std::vector<Statement>> parse(StringRef text) { return Parser(text).run(); }

} // namespace vx::ptx
