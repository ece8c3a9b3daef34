#include "runtime/common/Process.h"

#include <atomic>
#include <pthread.h>
#include <utility>

namespace vx {
namespace {

constinit std::atomic<bool> disowned = false;
constinit thread_local CodeOwner::Kind owner = CodeOwner::Program;

} // namespace

void claimProcess() { pthread_atfork(nullptr, nullptr, disownProcess); }

bool isDisowned() { return disowned.load(std::memory_order_relaxed); }

void disownProcess() { disowned = true; }

CodeOwner::CodeOwner(Kind kind) : previous(std::exchange(owner, kind)) {}

CodeOwner::~CodeOwner() { owner = previous; }

CodeOwner::Kind CodeOwner::current() { return owner; }

} // namespace vx
