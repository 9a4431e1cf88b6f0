linsweep_test_program(test_follow test_differential.c drive.c cases.c)
target_link_libraries(test_follow PRIVATE oracle_harness)
add_test(NAME follow-differential COMMAND test_follow)
add_test(NAME follow-differential-brief COMMAND test_follow)
set_tests_properties(follow-differential-brief
                     PROPERTIES ENVIRONMENT "LINSWEEP_TEST_ROUNDS=0.05;LINSWEEP_TEST_SEED=2" LABELS sanitize)

linsweep_test_program(test_follow_callbacks test_callbacks.c drive.c cases.c)
target_link_libraries(test_follow_callbacks PRIVATE oracle_harness)
add_test(NAME follow-callbacks COMMAND test_follow_callbacks)

foreach(suite command end_mark long redis)
  linsweep_python_test(follow-${suite} test_${suite}.py)
endforeach()
set_tests_properties(follow-callbacks follow-end_mark PROPERTIES LABELS sanitize)
