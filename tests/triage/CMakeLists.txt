foreach(name kinds command page)
  linsweep_python_test(triage_${name} test_${name}.py)
  set_property(TEST triage_${name} APPEND PROPERTY
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/explain")
endforeach()
linsweep_python_test(triage_signatures test_signatures.py)
set_tests_properties(triage_kinds triage_command PROPERTIES LABELS sanitize)
