linsweep_test_program(test_shrinking test_shrinking.c shrinker.c)
target_link_libraries(test_shrinking PRIVATE oracle_harness)
add_test(NAME explain_shrinking COMMAND test_shrinking)

foreach(name faults times)
  linsweep_test_program(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE input_support)
  add_test(NAME explain_${name} COMMAND test_${name})
  set_tests_properties(explain_${name} PROPERTIES LABELS sanitize)
endforeach()

foreach(name anomalies budgets citations counterexamples hints output page)
  linsweep_python_test(explain_${name} test_${name}.py)
endforeach()
set_tests_properties(explain_anomalies explain_citations explain_counterexamples explain_hints explain_output
                     PROPERTIES LABELS sanitize)
