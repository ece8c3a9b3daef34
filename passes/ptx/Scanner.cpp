#include "passes/ptx/Scanner.h"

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

} // namespace

void Scanner::fail(const Twine &message) {
  if (error.empty()) {
    error = message.str();
    errorPlace = rest.data();
  }
  rest = {};
}

Error Scanner::takeError() {
  return error.empty() ? Error::success() : make_error<TextError>(errorPlace, error);
}

bool Scanner::isAtEnd() {
  skipSpace();
  return rest.empty();
}

bool Scanner::acceptDirective(StringRef directive) {
  if (!sees(".") || rest.drop_front().take_while(isNameCharacter) != directive)
    return false;
  take(1 + directive.size());
  return true;
}

StringRef Scanner::takeUntil(StringRef characters) { return take(rest.find_first_of(characters)); }

StringRef Scanner::quoted() {
  expect("\"");
  const StringRef text = takeUntil("\"\n");
  expect("\"");
  return text;
}

uint64_t Scanner::count() {
  skipSpace();
  return integerLiteral().bits;
}

Operand Scanner::initializer() {
  const SaveAndRestore restore(isInInitializer, true);
  return conditional();
}

Operand Scanner::application() {
  Operand operand = primary();
  if (!isInInitializer || !accept("("))
    return operand;
  return compound(Kind::Application, std::move(operand), closedBy(")", conditional()));
}

void Scanner::expected(const Twine &what) {
  const StringRef found = rest.take_while(isPrint).take_front(kQuotedCharacters);
  fail("expected " + what + (rest.empty() ? " at the end" : " before '" + found + "'"));
}

void Scanner::skipSpace() {
  while (rest = rest.ltrim(), rest.starts_with("//") || rest.starts_with("/*")) {
    const bool isLine = rest.starts_with("//");
    if (!isLine && !rest.drop_front(2).contains("*/"))
      fail("a comment is not closed");
    rest = rest.substr(2).split(isLine ? "\n" : "*/").second;
  }
}

bool Scanner::sees(StringRef token) {
  skipSpace();
  return rest.starts_with(token);
}

bool Scanner::accept(StringRef token) { return sees(token) && rest.consume_front(token); }

void Scanner::expect(StringRef token) {
  if (!accept(token))
    expected("'" + token + "'");
}

StringRef Scanner::take(size_t length) {
  const StringRef taken = rest.take_front(length);
  rest = rest.substr(length);
  return taken;
}

StringRef Scanner::word() { return take(rest.take_while(isNameCharacter).size()); }

/// An asm without operands passes %% on unchanged, so one percent sign is as good as two.
StringRef Scanner::name(StringRef what) {
  if (sees("%%"))
    take(1);
  const size_t percent = rest.starts_with("%");
  const size_t length = rest.substr(percent).take_while(isNameCharacter).size();
  if (length != 0 && (percent || !isDigit(rest.front())))
    return take(percent + length);
  expected(what);
  return {};
}

StringRef Scanner::modifier() {
  const StringRef start = rest;
  do {
    if (word().empty())
      expected("a modifier");
  } while (rest.consume_front("::"));
  return start.drop_back(rest.size());
}

std::vector<Operand> Scanner::operandList() {
  std::vector<Operand> operands;
  do
    operands.push_back(conditional());
  while (accept(","));
  return operands;
}

const BinaryOperator *Scanner::acceptOperator(unsigned abovePrecedence) {
  // Whereas `% 2` is a remainder, `%2` is an operand that lacks its comma.
  if (sees("%") && rest.size() > 1 && isNameCharacter(rest[1]))
    return nullptr;
  const BinaryOperator *found = findOperatorAtStart(rest);
  return found && found->precedence > abovePrecedence && accept(found->spelling) ? found : nullptr;
}

Operand Scanner::conditional() {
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

Integer Scanner::constant(StringRef operation, const Operand &operand) {
  if (operand.kind != Kind::Integer)
    fail("'" + operation + "' needs an integer constant");
  return valueOf(operand);
}

Operand Scanner::expression(unsigned abovePrecedence) {
  const SaveAndRestore restoreDepth(depth);
  Operand left = unary();
  while (const BinaryOperator *operation = acceptOperator(abovePrecedence)) {
    left = combine(*operation, std::move(left), expression(operation->precedence));
    if (left.kind != Kind::Integer)
      descend();
  }
  return left;
}

Operand Scanner::combine(const BinaryOperator &operation, Operand left, Operand right) {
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

void Scanner::descend() {
  if (++depth > kMaxNesting)
    fail("an operand is nested more than " + Twine(kMaxNesting) + " deep");
}

Operand Scanner::unary() {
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
  return application();
}

Operand Scanner::closedBy(StringRef bracket, Operand operand) {
  expect(bracket);
  return operand;
}

Operand Scanner::primary() {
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

Operand Scanner::number() {
  if (rest.consume_front_insensitive("0f"))
    return {.kind = Kind::Single, .bits = hexadecimal(8)};
  if (rest.consume_front_insensitive("0d"))
    return {.kind = Kind::Double, .bits = hexadecimal(16)};
  const StringRef afterDigits = rest.drop_while(isDigit);
  if (afterDigits.starts_with(".") || afterDigits.starts_with_insensitive("e"))
    return {.kind = Kind::Double, .bits = bit_cast<uint64_t>(decimalFraction())};
  return integer(integerLiteral());
}

void Scanner::badNumber(StringRef text) {
  fail("'" + text + "' is not a number that PTX can hold");
}

uint64_t Scanner::hexadecimal(size_t length) {
  const StringRef digits = word();
  uint64_t bits = 0;
  if (digits.size() != length || digits.getAsInteger(16, bits))
    fail("expected " + Twine(length) + " hexadecimal digits, not '" + digits + "'");
  return bits;
}

double Scanner::decimalFraction() {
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

Integer Scanner::integerLiteral() {
  const StringRef text = word();
  const bool hasSuffix = text.ends_with_insensitive("u");
  uint64_t value = 0;
  if (text.drop_back(hasSuffix).getAsInteger(0, value))
    badNumber(text);
  return {value, hasSuffix || value > INT64_MAX};
}

} // namespace vx::ptx
