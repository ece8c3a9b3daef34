add_library(vx-prof-memory-model STATIC
  library/AccessMeter.cpp library/MemoryModel.cpp library/NvidiaModel.cpp)
target_link_libraries(vx-prof-memory-model PUBLIC vx-model)

add_library(vxprof-library MODULE
  library/LaunchCounter.cpp library/ProfiledBackend.cpp library/Tool.cpp)
target_link_libraries(vxprof-library PRIVATE vx-isa vx-prof-memory-model vx-support vx-tool-records)
vx_keep_cxx_private(vxprof-library)
set_target_properties(vxprof-library PROPERTIES OUTPUT_NAME vxprof CXX_VISIBILITY_PRESET hidden)

add_library(vx-prof-reports STATIC
  Collector.cpp Comparison.cpp Findings.cpp HtmlReport.cpp JsonReport.cpp Names.cpp Profile.cpp
  Table.cpp TextReport.cpp TimelineReport.cpp Totals.cpp)
target_link_libraries(vx-prof-reports PUBLIC vx-instructions vx-tool-common)

add_executable(vxprof Main.cpp)
target_link_libraries(vxprof PRIVATE vx-prof-reports)
vx_ship_llvm_program(vxprof bin)

vx_ship(vxprof-library)
vx_ship_directory(vxprof-page "${CMAKE_CURRENT_SOURCE_DIR}/page" lib/vxprof)
add_dependencies(vxprof vxprof-library vxprof-page)
