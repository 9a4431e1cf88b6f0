linsweep_test_program(test_monitors test_monitors.c reference.c)
add_test(NAME monitors COMMAND test_monitors)
set_tests_properties(monitors PROPERTIES LABELS sanitize)
