// printf, assert and panics. The host does the formatting; a thread only copies the format and its
// arguments into a record, as isa/image/PrintBuffer.h lays it out.

#include "isa/image/PrintBuffer.h"
#include "runtime/device/Launch.h"
#include "runtime/device/Library.h"

using namespace vx;
using namespace vx::device;

namespace {

constexpr uint64_t kItemBytes = 8;
constexpr uint64_t kUnlimited = ~uint64_t{0};

/// Reads arguments as the compiler packs them for vprintf, each at its natural alignment.
class Arguments {
public:
  explicit Arguments(const void *buffer) : next(reinterpret_cast<uint64_t>(buffer)) {}

  template <class T> T take() {
    const uint64_t address = alignUp(next, sizeof(T));
    next = address + sizeof(T);
    ++taken;
    return *reinterpret_cast<const T *>(address);
  }

  int count() const { return taken; }

private:
  uint64_t next;
  int taken = 0;
};

/// Appends items to a record. Without a destination it only measures them.
class Items {
public:
  explicit Items(char *destination) : destination(destination) {}

  void addWord(uint64_t word) {
    if (destination)
      *reinterpret_cast<uint64_t *>(destination + used) = word;
    used += kItemBytes;
  }

  /// The terminator and the padding are in place already, since the buffer starts as zeros.
  void addString(const char *text, uint64_t limit) {
    uint64_t length = 0;
    for (; length < limit && text[length] != '\0'; ++length)
      if (destination)
        destination[used + length] = text[length];
    used += alignUp(length + 1, kItemBytes);
  }

  uint64_t bytes() const { return used; }

private:
  char *destination;
  uint64_t used = 0;
};

/// A set of characters from ' ' to DEL, tested without a branch.
class CharacterSet {
public:
  consteval CharacterSet(const char *members) {
    for (; *members != '\0'; ++members)
      (*members < 64 ? low : high) |= uint64_t{1} << *members % 64;
  }

  VX_INLINE bool contains(char c) const {
    return c > 0 && ((c < 64 ? low : high) >> c % 64 & 1) != 0;
  }

private:
  uint64_t low = 0;
  uint64_t high = 0;
};

constexpr CharacterSet kDigits = "0123456789";
constexpr CharacterSet kFlagsAndWidth = "-+ #'0123456789";
constexpr CharacterSet kLengths = "hlLjztq";
constexpr CharacterSet kIntegerConversions = "diouxXc";
constexpr CharacterSet kWideConversions = "aAeEfFgGpn";

/// Copies the arguments of the conversion that follows a '%', and returns the text after it.
const char *copyConversion(const char *text, Arguments &arguments, Items &items) {
  while (kFlagsAndWidth.contains(*text))
    ++text;
  if (*text == '*') {
    items.addWord(arguments.take<int32_t>());
    ++text;
  }

  // A string with a precision need not be terminated. A negative precision is none.
  uint64_t precision = kUnlimited;
  if (text[0] == '.' && text[1] == '*') {
    precision = int64_t{arguments.take<int32_t>()};
    items.addWord(precision);
    text += 2;
  } else if (*text == '.') {
    for (precision = 0, ++text; kDigits.contains(*text); ++text)
      precision = precision * 10 + (*text - '0');
  }

  bool isLong = false;
  for (; kLengths.contains(*text); ++text)
    isLong = *text != 'h';

  const char conversion = *text;
  if (conversion == 's') {
    const char *string = arguments.take<const char *>();
    items.addString(string ? string : "(null)", string ? precision : kUnlimited);
  } else if (kIntegerConversions.contains(conversion) && (!isLong || conversion == 'c')) {
    items.addWord(arguments.take<int32_t>());
  } else if (kIntegerConversions.contains(conversion) || kWideConversions.contains(conversion)) {
    items.addWord(arguments.take<uint64_t>());
  }
  return conversion == '\0' ? text : text + 1;
}

struct Copied {
  uint64_t bytes;
  int arguments;
};

[[gnu::noinline, gnu::flatten]] Copied copyItems(char *destination, const char *format,
                                                 const void *buffer) {
  Items items(destination);
  Arguments arguments(buffer);
  items.addString(format, kUnlimited);
  while (*format != '\0')
    if (*format++ == '%')
      format = copyConversion(format, arguments, items);
  return {items.bytes(), arguments.count()};
}

[[gnu::noinline]] int print(isa::PrintKind kind, const char *format, const void *arguments) {
  const Copied measured = copyItems(nullptr, format, arguments);
  const uint64_t bytes = sizeof(isa::PrintRecord) + measured.bytes;

  auto *buffer =
      reinterpret_cast<isa::PrintBuffer *>(thisLaunch(__vx_printing_has_descriptors).printBuffer);
  // Without this test the optimiser would drop the name by which an image asks for a buffer.
  if (!buffer)
    __builtin_trap();
  const uint64_t offset = __atomic_fetch_add(&buffer->used, bytes, __ATOMIC_RELAXED);
  if (offset + bytes > buffer->capacity)
    __builtin_trap();

  auto *record =
      reinterpret_cast<isa::PrintRecord *>(reinterpret_cast<char *>(buffer + 1) + offset);
  record->bytes = bytes;
  copyItems(reinterpret_cast<char *>(record + 1), format, arguments);
  __atomic_store(&record->kind, &kind, __ATOMIC_RELEASE);
  return measured.arguments;
}

struct Position {
  uint32_t block[3];
  uint32_t thread[3];
};

VX_INLINE Position currentPosition() {
  return {{uint32_t(__vx_csr(Csr::BlockIdX)), uint32_t(__vx_csr(Csr::BlockIdY)),
           uint32_t(__vx_csr(Csr::BlockIdZ))},
          {uint32_t(__vx_csr(Csr::ThreadIdX)), uint32_t(__vx_csr(Csr::ThreadIdY)),
           uint32_t(__vx_csr(Csr::ThreadIdZ))}};
}

} // namespace

/// The arguments of "%.*s".
struct CountedText {
  int32_t length;
  const char *bytes;
};

extern "C" {

int vprintf(const char *format, const void *arguments) {
  return format ? print(isa::PrintKind::Output, format, arguments) : -1;
}

[[noreturn, gnu::noinline, gnu::cold]] void
__assertfail(const char *condition, const char *file, uint32_t line, const char *function, size_t) {
  const struct {
    const char *file;
    uint32_t line;
    const char *function;
    Position position;
    const char *condition;
  } arguments = {file, line, function, currentPosition(), condition};
  print(isa::PrintKind::Assertion,
        "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", &arguments);
  __builtin_trap();
}

/// Rust's panic. Of the lanes that panic together, only the first is heard; the others print an
/// empty text, since one that branched around the call could trap before the first had printed.
[[noreturn, gnu::noinline, gnu::cold]] void
__vx_panic(const CountedText *file, uint32_t line, uint32_t column, const CountedText *message) {
  const struct {
    Position position;
    CountedText file;
    uint32_t line;
    uint32_t column;
    CountedText message;
  } arguments = {currentPosition(), *file, line, column, *message};
  const bool isFirstLane = laneId() == uint32_t(__builtin_ctz(activeLanes()));
  print(isa::PrintKind::Assertion,
        isFirstLane ? "block (%u,%u,%u), thread (%u,%u,%u) panicked at %.*s:%u:%u:\n%.*s\n" : "",
        &arguments);
  __builtin_trap();
}
}
