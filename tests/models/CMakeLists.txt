linsweep_test_program(test_keys test_keys.c)
add_test(NAME models-keys COMMAND test_keys)
set_tests_properties(models-keys PROPERTIES LABELS sanitize)
