// Debian builds asmjit for programs only, and so it reaches `stderr` in a way that a shared library
// cannot. libsimx.so is linked with --wrap=stderr, which sends such uses to this local copy.
#include <cstdio>

extern "C" {
extern std::FILE *__real_stderr;
std::FILE *__wrap_stderr = __real_stderr;
}
