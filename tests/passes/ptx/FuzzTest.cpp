// Random statements drawn from the instruction tables, so a new row is tested from the start.
// Whatever the text, lowering must leave valid IR that fits the device library. VX_FUZZ_SEEDS
// sets the number of seeds.

#include "passes/Diagnostics.h"
#include "passes/Passes.h"
#include "passes/ptx/Forms.h"
#include "passes/ptx/Modules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

#include <gtest/gtest.h>

#include <random>

using namespace llvm;

namespace vx::ptx {
namespace {

constexpr const char *kScalars[] = {"$0", "$1", "$2",  "$3", "$4", "$5",         "$6",  "$7",
                                    "$8", "r1", "v.y", "4",  "-1", "0f3F800000", "0.5", "%laneid"};
constexpr const char *kOddities[] = {"_",    "v",       "!$4",   "-$0",    "$0|$4",
                                     "[$5]", "[$0+$1]", "[r9]",  "{$0}",   "{$0,{$1,v}}",
                                     "L",    "%tid.q",  "$1.b2", "$0.h01", "$2.b7419"};
constexpr StringLiteral kImageOpcodes[] = {"tex", "tld4", "suld", "sust"};
constexpr const char *kOtherStatements[] = {
    "{", "}", "L:", "M:", "bra L;", "@$4 bra.uni M;", ".reg .pred r1;"};
constexpr StringLiteral kPreamble = ".reg .b32 r<4>; .reg .v4 .f32 v; ";

unsigned seedCount() {
  const char *setting = std::getenv("VX_FUZZ_SEEDS");
  return setting ? std::stoul(setting) : 4000;
}

class Generator {
public:
  explicit Generator(unsigned seed) : random(seed) {}

  /// Has the operands that the signature asks for, unless the lowering reads them itself.
  std::string instruction(const Pattern &pattern) {
    std::string text = pattern.opcode.str();
    for (const Pattern::Group &group : pattern.groups)
      if (!group.isOptional || oneIn(2))
        text += "." + pick(group.alternatives).str();
    const char *separator = " ";
    if (is_contained(kImageOpcodes, pattern.opcode))
      return text + imageOperands(pattern.opcode == "sust");
    for (const auto [index, letter] : enumerate(pattern.form->signature)) {
      if (letter == '?' && oneIn(2))
        break;
      const unsigned count =
          letter == '*' && index > 0 ? below(4) : isAlpha(letter) || letter == '_' || letter == '*';
      for (unsigned i = 0; i < count; ++i)
        text += std::exchange(separator, ", ") + operand(letter, index == 0);
    }
    return text + (StringRef(text).contains("cache_hint") ? ", $1;" : ";");
  }

  std::string statements() {
    std::string text = kPreamble.str();
    for (unsigned count = 1 + below(6); count > 0; --count) {
      if (oneIn(4))
        text += pick(kOtherStatements);
      text += (oneIn(4) ? " @!$4 " : " ") + instruction(pick(patterns()));
    }
    return text;
  }

  /// Deletes, repeats or replaces a few stretches.
  std::string damage(std::string text) {
    for (unsigned count = 1 + below(3); count > 0 && !text.empty(); --count) {
      const size_t place = below(text.size());
      if (oneIn(2))
        text.replace(place, below(3), below(2), static_cast<char>(below(256)));
      else
        text.insert(place, oneIn(2) ? pick(kOddities) : text.substr(below(text.size()), below(12)));
    }
    return text;
  }

  /// Puts one name or number in the place of another, which mostly leaves the syntax whole.
  std::string swapWords(std::string text) {
    SmallVector<StringRef> words;
    SplitString(text, words, " \n.,;[](){}");
    const StringRef old = pick(words);
    return text.replace(old.data() - text.data(), old.size(), pick(words).str());
  }

private:
  unsigned below(size_t limit) { return random() % limit; }
  bool oneIn(unsigned count) { return below(count) == 0; }
  template <class Range>
  std::decay_t<decltype(*std::begin(std::declval<const Range &>()))> pick(const Range &range) {
    return range[below(std::size(range))];
  }

  std::string imageOperands(bool isStore) {
    const std::string data = oneIn(2) ? "v" : operand('*', !isStore);
    const std::string place = "[$1, " + (oneIn(2) ? "v" : operand('*', false)) + "]";
    std::string text = " " + (isStore ? place + ", " + data : data + ", " + place);
    for (unsigned count = oneIn(2) ? 0 : below(3); count > 0; --count)
      text += oneIn(2) ? ", v" : ", $2";
    return text + ";";
  }

  std::string operand(char letter, bool isResult) {
    if (oneIn(24))
      return pick(kOddities);
    if (letter == 'a' || letter == 'g')
      return std::string("[") + pick(kScalars) + (oneIn(2) ? "]" : " + 16]");
    if (letter == '*' ? oneIn(2) : !oneIn(12))
      return isResult ? kScalars[below(4)] : pick(kScalars);
    std::string vector = "{$0";
    for (unsigned count = 1U << below(4); count > 1; --count)
      vector += std::string(", ") + kScalars[below(4)];
    return vector + "}";
  }

  std::mt19937 random;
};

class Fuzz : public testing::Test {
protected:
  void SetUp() override {
    SMDiagnostic error;
    library = getLazyIRFileModule(VX_DEVICE_LIBRARY, error, context);
    ASSERT_TRUE(library) << error.getMessage().str();
  }

  /// The operands have the odd types that front ends pass.
  std::unique_ptr<Module> moduleWith(const std::string &text) {
    auto module = std::make_unique<Module>("fuzz", context);
    IRBuilder<> builder(context);
    Type *result = StructType::get(builder.getInt32Ty(), builder.getInt64Ty(), builder.getFloatTy(),
                                   builder.getHalfTy());
    auto *type =
        FunctionType::get(result,
                          {builder.getInt1Ty(), builder.getPtrTy(), builder.getPtrTy(3),
                           FixedVectorType::get(builder.getInt32Ty(), 1), builder.getDoubleTy()},
                          /*isVarArg=*/false);
    Function *function = Function::Create(type, Function::ExternalLinkage, "f", *module);
    builder.SetInsertPoint(BasicBlock::Create(context, "", function));
    const SmallVector<Value *> arguments(make_pointer_range(function->args()));
    builder.CreateRet(
        builder.CreateCall(InlineAsm::get(type, text, "=r,=l,=f,=h,b,l,r,0,d", true), arguments));
    return module;
  }

  /// Returns whether the text was accepted.
  bool lowers(const std::string &text) {
    const std::unique_ptr<Module> module = moduleWith(text);
    lowerPtx(*module, {});
    EXPECT_FALSE(verifyModule(*module, &errs())) << text;
    for (const Function &callee : *module) {
      if (!callee.getName().starts_with("__vx_ptx_"))
        continue;
      const Function *definition = library->getFunction(callee.getName());
      EXPECT_TRUE(definition && definition->getFunctionType() == callee.getFunctionType())
          << "the library's " << callee.getName().str() << " does not fit " << text;
    }
    return !module->getFunction(kDeferredError);
  }

  LLVMContext context;
  std::unique_ptr<Module> library;
};

TEST_F(Fuzz, EveryRowOfScalarsCanBeUsed) {
  for (const auto [seed, pattern] : enumerate(patterns())) {
    Generator generator(seed);
    unsigned accepted = 0;
    for (int attempt = 0; attempt < 60; ++attempt)
      accepted += lowers(kPreamble.str() + generator.instruction(pattern));
    // Random vectors seldom have the lengths that a matrix instruction needs.
    EXPECT_TRUE(accepted > 0 || pattern.opcode.ends_with("mma")) << pattern.form->syntax.str();
  }
}

TEST_F(Fuzz, StatementsLeaveValidIr) {
  unsigned accepted = 0;
  for (unsigned seed = 0; seed < seedCount(); ++seed)
    accepted += lowers(Generator(seed).statements());
  EXPECT_GT(accepted, seedCount() / 10);
}

TEST_F(Fuzz, DamagedStatementsLeaveValidIr) {
  unsigned refused = 0;
  for (unsigned seed = 0; seed < seedCount(); ++seed) {
    Generator generator(seed);
    refused += !lowers(generator.damage(generator.statements()));
  }
  EXPECT_GT(refused, seedCount() / 2);
}

TEST_F(Fuzz, DamagedModulesAreRefusedByLineOrLeaveValidIr) {
  const std::string sample = (*MemoryBuffer::getFile(VX_SAMPLE_MODULE))->getBuffer().str();
  unsigned accepted = 0;
  for (unsigned seed = 0; seed < seedCount(); ++seed) {
    Generator generator(seed);
    const std::string text = seed % 2 ? generator.damage(sample) : generator.swapWords(sample);
    LLVMContext own;
    Expected<std::unique_ptr<Module>> module = readModule({text, "m.ptx"}, own);
    accepted += static_cast<bool>(module);
    if (module)
      ASSERT_FALSE(verifyModule(**module, &errs())) << text;
    else
      ASSERT_TRUE(StringRef(toString(module.takeError())).starts_with("m.ptx:")) << text;
  }
  EXPECT_GT(accepted, seedCount() / 50);
}

} // namespace
} // namespace vx::ptx
