// A program's source and headers become files for vxcc -ptx. A name expression becomes a variable
// that holds its address, and vxcc writes in a comment which symbol that is.

#include "runtime/compile/Link.h"
#include "runtime/compile/NvrtcOptions.h"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstring>
#include <map>

using namespace vx::compile;

struct _nvrtcProgram {
  std::string name;
  std::string source;
  std::vector<Input> headers = {};
  /// From each name expression to its symbol.
  std::map<std::string, std::string> symbols = {};

  bool isCompiled = false;
  std::string log = {};
  std::string ptx = {};
  std::string cubin = {};
  std::string lto = {};
};

namespace {

using Program = _nvrtcProgram;

/// No header of the program's is likely to have this name.
constexpr const char *kSourceFile = "__nvrtc_program.cu";
constexpr int kArchitectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80};

std::string questionName(size_t number) { return "__vx_named_" + std::to_string(number); }

std::string lineDirective(std::string_view file) {
  std::string text = "\n#line 1 \"";
  for (const char character : file) {
    if (character == '"' || character == '\\')
      text += '\\';
    text += character == '\n' ? ' ' : character;
  }
  return text + "\"\n";
}

std::string wholeSource(const Program &program, const NvrtcOptions &options) {
  std::string_view source = program.source;
  source.remove_prefix(source.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  std::string text = options.defaultsToDevice ? "#pragma clang force_cuda_host_device begin" : "";
  text.append(lineDirective(program.name)).append(source).append("\n");
  size_t number = 0;
  for (const auto &entry : program.symbols)
    text += lineDirective("name expression") + "extern \"C\" { __device__ auto *" +
            questionName(number++) + " = " + entry.first + "; }";
  return text + "\n";
}

void readSymbols(Program &program) {
  size_t number = 0;
  for (auto &entry : program.symbols) {
    const std::string mark = "// " + questionName(number++) + " ";
    if (const size_t found = program.ptx.find(mark); found != std::string::npos) {
      const size_t start = found + mark.size();
      entry.second = program.ptx.substr(start, program.ptx.find('\n', start) - start);
    }
  }
}

nvrtcResult take(Outcome outcome, Program &program, std::string &result) {
  program.log += outcome.log;
  if (!outcome.output)
    return outcome.hasCompiler ? NVRTC_ERROR_COMPILATION : NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
  result = std::move(*outcome.output);
  return NVRTC_SUCCESS;
}

nvrtcResult compile(Program &program, const NvrtcOptions &options) {
  std::vector<Input> files = program.headers;
  files.push_back({kSourceFile, wholeSource(program, options)});
  const std::string folder(kFolder);
  std::vector<std::string> arguments = {"-ptx", "-D__CUDACC_RTC__", "-D__CUDACC_RTC_INT128__",
                                        "-std=c++17", "-I" + folder};
  arguments.insert(arguments.end(), options.flags.begin(), options.flags.end());
  // As if the source were in the file that the program has named.
  const std::string home = std::filesystem::path(program.name).parent_path();
  if (!options.ignoresSourceFolder)
    arguments.insert(arguments.end(), {"-iquote", home.empty() ? "." : home});
  arguments.push_back(folder + "/" + kSourceFile);
  if (const nvrtcResult failure = take(runCompiler(files, arguments), program, program.ptx))
    return failure;
  readSymbols(program);

  // Code that is still to be linked has one form, whatever it is called.
  if (options.wantsLto)
    program.lto = program.ptx;
  else if (options.wantsMachineCode && options.isRelocatable)
    program.cubin = program.ptx + '\0';
  if (!options.wantsMachineCode || options.wantsLto || options.isRelocatable)
    return NVRTC_SUCCESS;
  Link link;
  link.add(program.ptx, program.name, program.log);
  return take(link.finish(), program, program.cubin);
}

enum class Ending : bool { None, Null };

nvrtcResult giveSize(nvrtcProgram program, std::string Program::*part, Ending ending,
                     size_t *size) {
  if (!program || !size)
    return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
  *size = (program->*part).size() + (ending == Ending::Null);
  return NVRTC_SUCCESS;
}

nvrtcResult give(nvrtcProgram program, std::string Program::*part, Ending ending, char *buffer) {
  size_t size = 0;
  const nvrtcResult result = giveSize(program, part, ending, buffer ? &size : nullptr);
  if (result == NVRTC_SUCCESS)
    std::memcpy(buffer, (program->*part).c_str(), size);
  return result;
}

} // namespace

const char *nvrtcGetErrorString(nvrtcResult result) {
  static constexpr const char *kNames[] = {"NVRTC_SUCCESS",
                                           "NVRTC_ERROR_OUT_OF_MEMORY",
                                           "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                           "NVRTC_ERROR_INVALID_INPUT",
                                           "NVRTC_ERROR_INVALID_PROGRAM",
                                           "NVRTC_ERROR_INVALID_OPTION",
                                           "NVRTC_ERROR_COMPILATION",
                                           "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                           "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                           "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                           "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                           "NVRTC_ERROR_INTERNAL_ERROR",
                                           "NVRTC_ERROR_TIME_FILE_WRITE_FAILED",
                                           "NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED"};
  const auto number = __builtin_bit_cast(unsigned, result);
  return number < std::size(kNames) ? kNames[number] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
  if (!major || !minor)
    return NVRTC_ERROR_INVALID_INPUT;
  *major = CUDART_VERSION / 1000;
  *minor = CUDART_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
  if (!count)
    return NVRTC_ERROR_INVALID_INPUT;
  *count = std::size(kArchitectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures) {
  if (!architectures)
    return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(kArchitectures, architectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int numHeaders, const char *const *headers,
                               const char *const *includeNames) {
  if (!program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || numHeaders < 0 || (numHeaders > 0 && (!headers || !includeNames)))
    return NVRTC_ERROR_INVALID_INPUT;
  Program made{name && *name ? name : "default_program", source};
  for (int index = 0; index < numHeaders; ++index) {
    if (!headers[index] || !includeNames[index])
      return NVRTC_ERROR_INVALID_INPUT;
    made.headers.push_back({includeNames[index], headers[index]});
  }
  *program = new Program(std::move(made));
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  if (!program || !*program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  delete *program;
  *program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int numOptions, const char *const *options) {
  if (!program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  if (numOptions < 0 || (numOptions > 0 && !options))
    return NVRTC_ERROR_INVALID_INPUT;
  const NvrtcOptions parsed = parseNvrtcOptions({options, static_cast<size_t>(numOptions)});
  program->log = parsed.problem;
  program->ptx = program->cubin = program->lto = "";
  if (!parsed.problem.empty())
    return NVRTC_ERROR_INVALID_OPTION;
  for (const Input &header : program->headers) {
    if (isContained(header.name))
      continue;
    program->log = "nvrtc: error: the header '" + header.name +
                   "' needs a relative name, which goes up at most three folders\n";
    return NVRTC_ERROR_INVALID_INPUT;
  }
  const nvrtcResult result = compile(*program, parsed);
  program->isCompiled = result == NVRTC_SUCCESS;
  return result;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
  if (!program || !expression)
    return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
  if (program->isCompiled)
    return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  program->symbols.try_emplace(expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **symbol) {
  if (!program || !expression || !symbol)
    return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
  if (!program->isCompiled)
    return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const auto found = program->symbols.find(expression);
  if (found == program->symbols.end() || found->second.empty())
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *symbol = found->second.c_str();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size) {
  return giveSize(program, &Program::log, Ending::Null, size);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
  return give(program, &Program::log, Ending::Null, log);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size) {
  return giveSize(program, &Program::ptx, Ending::Null, size);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx) {
  return give(program, &Program::ptx, Ending::Null, ptx);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size) {
  return giveSize(program, &Program::cubin, Ending::None, size);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin) {
  return give(program, &Program::cubin, Ending::None, cubin);
}

nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size) {
  return giveSize(program, &Program::lto, Ending::None, size);
}

nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *code) {
  return give(program, &Program::lto, Ending::None, code);
}

// vxcc keeps its own precompiled headers.
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program) {
  return program ? NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED : NVRTC_ERROR_INVALID_PROGRAM;
}
