# Language level, warnings and output folders for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

add_compile_options(-Wall -Wextra -Werror)
add_link_options(-fuse-ld=lld)
include_directories("${PROJECT_SOURCE_DIR}")

set(VXCC_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize= takes them")
if(VXCC_SANITIZE)
  add_compile_options(-fsanitize=${VXCC_SANITIZE} -g -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${VXCC_SANITIZE})
endif()

find_package(Threads REQUIRED)
