# Run with `cmake -P` after Verilator. Verilator names its output by hashes, which a build cannot
# know beforehand, so this joins the files in FOLDER into two: Hot.cpp, which runs in every cycle,
# and Cold.cpp, which sets the model up and writes waveforms and is not worth optimising.

file(GLOB parts "${FOLDER}/V*.cpp")
set(hot "")
set(cold "")
foreach(part IN LISTS parts)
  file(READ "${part}" text)
  if(part MATCHES "__(Slow|Syms|Trace)[^/]*$")
    string(APPEND cold "${text}")
  else()
    string(APPEND hot "${text}")
  endif()
  file(REMOVE "${part}")
endforeach()
file(WRITE "${FOLDER}/Hot.cpp" "${hot}")
file(WRITE "${FOLDER}/Cold.cpp" "${cold}")
