linsweep_test_program(test_untrusted_rows test_untrusted_rows.c)
target_link_libraries(test_untrusted_rows PRIVATE input_support)
add_test(NAME pipeline-untrusted-rows COMMAND test_untrusted_rows)

linsweep_test_program(test_results test_results.c)
add_test(NAME pipeline-results COMMAND test_results)

linsweep_test_program(test_cores test_cores.c)
add_test(NAME pipeline-cores COMMAND test_cores)

linsweep_test_program(test_claims test_claims.c)
add_test(NAME pipeline-claims COMMAND test_claims)

set_tests_properties(pipeline-untrusted-rows pipeline-claims PROPERTIES LABELS sanitize)
set_tests_properties(pipeline-results pipeline-cores PROPERTIES LABELS "sanitize;threads")
