// For code that runs with the machine's libstdc++, which may be as old as GCC 8's. These are the
// functions that our newer headers expect of it besides.

#include <new>
#include <string>

template void std::string::_M_replace_cold(char *, size_t, const char *, size_t, size_t);

// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is that library's own function
[[gnu::weak]] void std::__throw_bad_array_new_length() { throw std::bad_array_new_length(); }
