# Stands in for the list of tests, with which scripts/test would start itself again for ever.
add_test(saxpy ../tests/check-program bin/vxcc ../examples/saxpy.cu)
set_tests_properties(saxpy PROPERTIES LABELS quick)
