add_library(vx-check-finding OBJECT Finding.cpp)

add_library(vx-check-structures OBJECT
  checker/Definedness.cpp checker/History.cpp checker/Knowledge.cpp checker/Planes.cpp)

# The checker runs inside the user's program, on its own copy of simx's interpreter.
add_library(vx-checker OBJECT
  checker/Access.cpp checker/Accesses.cpp checker/Areas.cpp checker/AsyncCopies.cpp
  checker/BlockBarriers.cpp checker/Buffers.cpp checker/CheckedLaunch.cpp checker/Checker.cpp
  checker/CheckingSimulator.cpp checker/Command.cpp checker/Deadlock.cpp checker/Footprint.cpp
  checker/Debugging.cpp
  checker/Heap.cpp checker/HostWatch.cpp checker/LaunchWatcher.cpp checker/Order.cpp
  checker/Program.cpp checker/RaceReports.cpp checker/Races.cpp checker/Reporter.cpp
  checker/Session.cpp checker/StreamRaces.cpp checker/Streams.cpp checker/Taint.cpp
  checker/UninitialisedCopies.cpp checker/UnsetLocals.cpp checker/Values.cpp
  checker/WarpMeetings.cpp checker/Watchdog.cpp)
set_target_properties(vx-checker vx-check-finding vx-check-structures PROPERTIES
  CXX_VISIBILITY_PRESET hidden)

add_library(vxcheck-library MODULE)
target_link_libraries(vxcheck-library PRIVATE
  vx-checker vx-check-finding vx-check-structures vx-isa vx-tool-records ${CMAKE_DL_LIBS})
vx_embed_simx(vxcheck-library)
set_target_properties(vxcheck-library PROPERTIES OUTPUT_NAME vxcheck)

add_executable(vxcheck Main.cpp
  report/DiscardedResults.cpp report/Json.cpp report/Report.cpp report/Suppressions.cpp report/Text.cpp)
target_link_libraries(vxcheck PRIVATE vx-check-finding vx-tool-common)
set_source_files_properties(report/Json.cpp PROPERTIES COMPILE_DEFINITIONS VXCC_VERSION="${PROJECT_VERSION}")
vx_ship_llvm_program(vxcheck bin)

vx_ship(vxcheck-library)
add_dependencies(vxcheck vxcheck-library)
