add_library(vx-support STATIC CacheDirectory.cpp)
