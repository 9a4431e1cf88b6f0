linsweep_test_program(test_report test_report.c)
add_test(NAME report COMMAND test_report)
linsweep_test_program(test_cgroup test_cgroup.c)
add_test(NAME cgroup COMMAND test_cgroup)
set_tests_properties(report cgroup PROPERTIES LABELS sanitize)

add_library(faulty_opencl MODULE faulty_opencl.c)
target_link_libraries(faulty_opencl PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
# It is also preloaded into the linker that PoCL runs, which has no sanitizer.
target_compile_options(faulty_opencl PRIVATE -fno-sanitize=all)
target_link_options(faulty_opencl PRIVATE -fno-sanitize=all)
target_compile_definitions(faulty_opencl PRIVATE 
  $<$<OR:$<BOOL:${LINSWEEP_SANITIZE}>,$<BOOL:${LINSWEEP_SANITIZE_THREADS}>>:WITH_SANITIZER>)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE test_ cli_ name ${name})
  linsweep_python_test(${name} ${script})
endforeach()
set_tests_properties(cli_output cli_output_files cli_resume cli_strict cli_summary cli_usage PROPERTIES LABELS sanitize)
set_tests_properties(cli_threads PROPERTIES LABELS threads)
