linsweep_test_program(test_keys test_keys.c)
add_test(NAME models-keys COMMAND test_keys)
set_tests_properties(models-keys PROPERTIES LABELS sanitize)

linsweep_test_program(test_encoder test_encoder.c)
add_test(NAME models-encoder COMMAND test_encoder)
set_tests_properties(models-encoder PROPERTIES LABELS sanitize)
