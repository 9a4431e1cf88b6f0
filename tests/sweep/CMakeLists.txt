# Each of these holds fast code to a plain version of it. The kernels' source is included as C.
foreach(suite timeline counts columns)
  linsweep_test_program(test_sweep_${suite} test_${suite}.c)
  target_compile_options(test_sweep_${suite} PRIVATE -Wno-unknown-pragmas)
  add_test(NAME sweep-${suite} COMMAND test_sweep_${suite})
  set_tests_properties(sweep-${suite} PROPERTIES LABELS sanitize)
endforeach()
