# Language level, warnings and output folders for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Parsed and instantiated once for each target that has many files; the compiler spends longer on
# these than on most of ours.
set(VXCC_STANDARD_HEADERS
  <algorithm> <atomic> <chrono> <condition_variable> <deque> <filesystem> <fstream> <functional>
  <list> <map> <memory> <mutex> <optional> <ranges> <set> <span> <string> <thread> <unordered_map>
  <variant> <vector>)

# Fetched files keep their old dates, so it takes a new command to build again with new tools.
file(MD5 "${VXCC_BUILD_TOOLS}/fetched" tools_digest)
add_compile_definitions(VXCC_TOOLS_${tools_digest})
add_compile_options(-fPIC -Wall -Wextra -Werror)
# The machine's C++ library may be too old.
add_link_options(-static-libstdc++ -Qunused-arguments
                 LINKER:--exclude-libs,libstdc++.a LINKER:--gc-sections)
include_directories("${PROJECT_SOURCE_DIR}")

set(VXCC_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize= takes them")
if(VXCC_SANITIZE)
  add_compile_options(-fsanitize=${VXCC_SANITIZE} -g -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${VXCC_SANITIZE})
endif()

# Before glibc 2.34 these are libraries of their own.
add_link_options(-pthread)
link_libraries(dl)
find_package(Threads REQUIRED)

# vx_keep_cxx_private(TARGET): for a library that runs inside a user's program. It has its own copy of
# the C++ library, with another operator new, so it must share no C++ function with the program.
function(vx_keep_cxx_private target)
  target_link_options(${target} PRIVATE
    LINKER:--exclude-libs,ALL "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/OnlyC.map")
endfunction()
