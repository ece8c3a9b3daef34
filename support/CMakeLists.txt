add_library(vx-support STATIC CacheDirectory.cpp Messages.cpp)
set_target_properties(vx-support PROPERTIES CXX_VISIBILITY_PRESET hidden)
