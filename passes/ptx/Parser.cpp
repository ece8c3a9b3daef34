// A recursive-descent parser of statements and modules, on top of the scanner's operands.

#include "passes/ptx/Parser.h"

#include "passes/ptx/Scanner.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace vx::ptx {
namespace {

constexpr StringLiteral kVariableSpaces[] = {"global", "const", "shared", "local", "param"};
constexpr std::pair<StringLiteral, Linkage> kLinkages[] = {{"visible", Linkage::Visible},
                                                           {"weak", Linkage::Weak},
                                                           {"common", Linkage::Weak},
                                                           {"extern", Linkage::Extern}};
/// What a routine may say of itself that changes nothing here. Each takes a number.
constexpr StringLiteral kTuningDirectives[] = {"maxnreg", "minnctapersm", "maxnctapersm",
                                               "abi_preserve", "abi_preserve_control"};

class Parser : private Scanner {
public:
  using Scanner::Scanner;

  Expected<std::vector<Statement>> statements() {
    while (!isAtEnd())
      statement();
    if (Error failure = takeError())
      return failure;
    return std::move(body);
  }

  Expected<Unit> wholeUnit() {
    accept("\xEF\xBB\xBF");
    if (!acceptDirective("version"))
      expected("'.version'");
    unary();
    while (!isAtEnd())
      unitDirective();
    if (Error failure = takeError())
      return failure;
    return std::move(unit);
  }

private:
  void statement() {
    if (accept("{"))
      body.emplace_back(OpenBlock{});
    else if (accept("}"))
      body.emplace_back(CloseBlock{});
    else if (accept("."))
      directive();
    else if (!accept(";"))
      labelOrInstruction();
  }

  void refuse(StringRef directive) { fail("the directive '." + directive + "' is not supported"); }

  void directive() {
    const StringRef directive = modifier();
    if (directive == "loc") {
      body.emplace_back(SourceLine{count(), count(), count()});
      takeUntil("\n");
      return;
    }
    if (directive == "reg")
      declarations();
    else if (directive == "pragma")
      takeUntil(";");
    else if (is_contained(kVariableSpaces, directive))
      append_range(body, variables(directive, Linkage::Internal));
    else
      refuse(directive);
    expect(";");
  }

  void declarations() {
    const Variable shape = attributes("reg");
    do {
      Declaration declaration{name("a register's name"), shape.type, shape.vectorLength, {}};
      if (accept("<")) {
        declaration.count = count();
        expect(">");
      }
      body.emplace_back(declaration);
    } while (accept(","));
  }

  /// All between a variable's space and its name.
  Variable attributes(StringRef space) {
    Variable variable;
    variable.space = space;
    bool describesPointee = false;
    while (accept(".")) {
      const StringRef word = modifier();
      describesPointee |= word == "ptr";
      if (word == "align") {
        const uint64_t alignment = count();
        variable.alignment = describesPointee ? variable.alignment : alignment;
      } else if (word == "attribute") {
        variable.isManaged = takeUntil(")").contains("managed");
        expect(")");
      } else if (word == "v2" || word == "v4") {
        variable.vectorLength = word.back() - '0';
      } else if (!describesPointee) {
        variable.type = word;
      }
    }
    if (variable.type.empty())
      expected("a type");
    return variable;
  }

  Variable named(Variable variable) {
    variable.name = name("a name");
    while (accept("[")) {
      variable.extents.push_back(sees("]") ? 0 : count());
      expect("]");
    }
    return variable;
  }

  std::vector<Variable> variables(StringRef space, Linkage linkage) {
    Variable shape = attributes(space);
    shape.linkage = linkage;
    std::vector<Variable> all;
    do {
      all.push_back(named(shape));
      if (accept("="))
        all.back().initializer = initializer();
    } while (accept(","));
    return all;
  }

  /// Nothing, or parameters in parentheses.
  std::vector<Variable> parameters() {
    std::vector<Variable> all;
    if (!accept("(") || accept(")"))
      return all;
    do {
      expect(".");
      const StringRef space = modifier();
      if (space != "param" && space != "reg")
        fail("a parameter must be in .param or .reg");
      all.push_back(named(attributes(space)));
    } while (accept(","));
    expect(")");
    return all;
  }

  void labelledDirective(StringRef label) {
    if (acceptDirective("callprototype")) {
      Prototype prototype{label, {parameters(), {}}};
      expect("_");
      prototype.signature.parameters = parameters();
      takeUntil(";");
      body.emplace_back(std::move(prototype));
    } else if (acceptDirective("branchtargets") || acceptDirective("calltargets")) {
      body.emplace_back(Targets{label, operandList()});
    } else {
      body.emplace_back(Label{label});
    }
  }

  std::vector<Operand> callOperands() {
    std::vector<Operand> operands;
    do {
      if (!accept("(")) {
        operands.push_back(unary());
        continue;
      }
      operands.push_back({.kind = Operand::Kind::List});
      if (!sees(")"))
        operands.back().parts = operandList();
      expect(")");
    } while (accept(","));
    return operands;
  }

  void labelOrInstruction() {
    Instruction instruction;
    if (accept("@"))
      instruction.guard = unary();
    instruction.opcode = name("an instruction");
    if (!instruction.guard && accept(":"))
      return labelledDirective(instruction.opcode);
    while (accept("."))
      instruction.modifiers.push_back(modifier());
    if (!sees(";") && !isAtEnd())
      instruction.operands = instruction.opcode == "call" ? callOperands() : operandList();
    expect(";");
    body.emplace_back(std::move(instruction));
  }

  std::vector<uint64_t> counts() {
    std::vector<uint64_t> all;
    do
      all.push_back(count());
    while (accept(","));
    return all;
  }

  void routineDirective(Routine &routine) {
    const StringRef directive = modifier();
    if (directive == "maxntid") {
      routine.mostThreads = counts();
    } else if (directive == "reqntid") {
      routine.requiredThreads = counts();
    } else if (directive == "pragma") {
      takeUntil(";");
      expect(";");
    } else if (is_contained(kTuningDirectives, directive)) {
      count();
    } else if (directive != "noreturn") {
      refuse(directive);
    }
  }

  /// The statements up to the brace that closes the one just read.
  std::vector<Statement> block() {
    for (unsigned open = 1; open > 0;) {
      if (isAtEnd()) {
        expected("'}'");
        break;
      }
      open += sees("{") - sees("}");
      statement();
    }
    if (!body.empty())
      body.pop_back();
    return std::exchange(body, {});
  }

  void routine(bool isKernel, Linkage linkage) {
    Routine routine{.name = {}, .linkage = linkage, .isKernel = isKernel};
    if (!isKernel)
      routine.signature.results = parameters();
    routine.name = name("a function's name");
    routine.signature.parameters = parameters();
    while (accept("."))
      routineDirective(routine);
    if (accept("{"))
      routine.body = block();
    else
      expect(";");
    unit.routines.push_back(std::move(routine));
  }

  void definition(StringRef directive) {
    Linkage linkage = Linkage::Internal;
    for (const auto &[word, meaning] : kLinkages)
      if (directive == word)
        linkage = meaning;
    if (linkage != Linkage::Internal) {
      expect(".");
      directive = modifier();
    }
    if (directive == "entry" || directive == "func")
      return routine(directive == "entry", linkage);
    if (!is_contained({"global", "const", "shared"}, directive))
      return refuse(directive);
    append_range(unit.variables, variables(directive, linkage));
    expect(";");
  }

  void unitDirective() {
    expect(".");
    const StringRef directive = modifier();
    if (directive == "target") {
      operandList();
    } else if (directive == "address_size") {
      if (count() != 64)
        fail("only '.address_size 64' is supported");
    } else if (directive == "file") {
      unit.files.push_back({count(), quoted()});
      takeUntil("\n");
    } else if (directive == "section" || directive == "pragma") {
      const StringRef last = directive == "section" ? "}" : ";";
      takeUntil(last);
      expect(last);
    } else if (directive == "alias") {
      const StringRef alias = name("a function's name");
      expect(",");
      unit.aliases.emplace_back(alias, name("a function's name"));
      expect(";");
    } else {
      definition(directive);
    }
  }

  std::vector<Statement> body;
  Unit unit;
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

Expected<std::vector<Statement>> parse(StringRef text) { return Parser(text).statements(); }

Expected<Unit> parseUnit(StringRef text) { return Parser(text).wholeUnit(); }

} // namespace vx::ptx
