// Programs treat PTX as a string, and link it with other modules. So ours is the front end's
// bitcode, in the comments of an empty PTX module. Going through real PTX would lose the types and
// the lines that the passes work from. LLVM trusts the bitcode that it reads, so there is a
// checksum.

#include "driver/PortableCode.h"

#include "passes/ptx/Modules.h"
#include "support/tool/CacheKeys.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SourceMgr.h"

namespace vx {
namespace {

using namespace llvm;

constexpr StringLiteral kHeading =
    "// Device code for Vortex, from vxcc. No NVIDIA driver can run it.\n"
    ".version 8.7\n.target sm_80\n.address_size 64\n";
constexpr StringLiteral kBitcodeMark = "\n// vxcc-bitcode ";
constexpr size_t kLineLength = 96;
constexpr StringLiteral kLinesFlag = "vx.keeps-lines";
constexpr StringLiteral kUnoptimisedFlag = "vx.unoptimised";

/// NVRTC asks for the symbol of a name by putting its address in a variable with this prefix.
constexpr StringLiteral kQuestionPrefix = "__vx_named_";

void answerQuestions(const Module &module, raw_ostream &text) {
  for (const GlobalVariable &question : module.globals())
    if (question.getName().starts_with(kQuestionPrefix) && question.hasInitializer())
      text << "// " << question.getName() << ' '
           << question.getInitializer()->stripInBoundsOffsets()->getName() << '\n';
}

Expected<std::unique_ptr<Module>> readIr(MemoryBufferRef file, LLVMContext &context) {
  const StringRef name = file.getBufferIdentifier();
  SMDiagnostic problem;
  if (std::unique_ptr<Module> module = parseIR(file, problem, context))
    return module;
  if (problem.getLineNo() <= 0)
    return failure(name + ": " + problem.getMessage());
  return failure(name + ":" + Twine(problem.getLineNo()) + ":" + Twine(problem.getColumnNo() + 1) +
                 ": " + problem.getMessage());
}

Expected<std::unique_ptr<Module>> readPortableCode(StringRef name, StringRef afterMark,
                                                   LLVMContext &context) {
  const auto [checksum, lines] = afterMark.split('\n');
  std::string digits;
  for (const StringRef line : split(lines, '\n'))
    digits += line.trim().substr(StringRef("// ").size());
  std::vector<char> bytes;
  const bool isDecoded = !errorToBool(decodeBase64(digits, bytes));
  const std::string bitcode(bytes.begin(), bytes.end());
  if (!isDecoded || digest({bitcode}) != checksum.trim())
    return failure(name + ": the device code in this file is damaged");
  return readIr({bitcode, name}, context);
}

} // namespace

std::string writePortableCode(Module &module, const DeviceOptions &options) {
  module.addModuleFlag(Module::Max, kLinesFlag, options.keepLines);
  module.addModuleFlag(Module::Max, kUnoptimisedFlag, options.optLevel == 0);
  std::string result = kHeading.str();
  raw_string_ostream text(result);
  for (const Function &function : module)
    if (!function.isDeclaration() && function.getCallingConv() == CallingConv::PTX_Kernel)
      text << "// .entry " << function.getName() << '\n';
  answerQuestions(module, text);

  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  text << kBitcodeMark << digest({bitcode}) << '\n';
  const std::string digits = encodeBase64(bitcode);
  for (size_t start = 0; start < digits.size(); start += kLineLength)
    text << "// " << StringRef(digits).substr(start, kLineLength) << '\n';
  return result;
}

void applyPortableOptions(const Module &program, DeviceOptions &options) {
  const auto isSet = [&](StringRef flag) {
    const auto *value = mdconst::dyn_extract_or_null<Constant>(program.getModuleFlag(flag));
    return value && !value->isNullValue();
  };
  options.keepLines |= isSet(kLinesFlag);
  if (isSet(kUnoptimisedFlag))
    options.optLevel = 0;
}

Expected<std::unique_ptr<Module>> readDeviceModule(MemoryBufferRef file, LLVMContext &context) {
  const StringRef name = file.getBufferIdentifier();
  if (!name.ends_with(".ptx"))
    return readIr(file, context);
  // Programs often count the null that ends their string.
  const StringRef text = file.getBuffer().rtrim('\0');
  if (text.contains(kBitcodeMark))
    return readPortableCode(name, text.split(kBitcodeMark).second, context);
  return ptx::readModule({text, name}, context);
}

} // namespace vx
