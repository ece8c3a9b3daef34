# libupstream.so, the backend that drives one of upstream Vortex's driver libraries.

add_library(upstream SHARED
  Backend.cpp CommandProcessor.cpp Device.cpp Hardware.cpp Mirror.cpp Probe.cpp)
set_target_properties(upstream PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(upstream PRIVATE vx-instructions vx-isa vx-support ${CMAKE_DL_LIBS})
vx_keep_cxx_private(upstream)
vx_ship(upstream)
