# The oracle and the generator of random histories. They do not link the product.
add_library(oracle STATIC case.c format.c specification.c oracle.c intervals.c generator.c mutation.c
                         clock.c lists.c padding.c violations.c)
target_include_directories(oracle PUBLIC .)

# What compares the product with the oracle.
add_library(oracle_harness STATIC product.c case_set.c reference.c tunings.c)
target_link_libraries(oracle_harness PUBLIC oracle linsweep_internal PkgConfig::CMOCKA)

foreach(suite random traps ties properties padded long agreement kernels)
  linsweep_test_program(test_${suite} test_${suite}.c)
  target_link_libraries(test_${suite} PRIVATE oracle_harness)
endforeach()

foreach(suite random traps ties properties padded long agreement)
  add_test(NAME oracle-${suite} COMMAND test_${suite})
endforeach()

# The part of its histories that a brief test gets. Under ASan the kernels run thirty times slower.
set(brief_rounds 0.1)
if(LINSWEEP_SANITIZE)
  set(brief_rounds 0.04)
endif()

# A test_method_NAME.c tests one method or rung by itself.
file(GLOB methods CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_method_*.c)
list(TRANSFORM methods REPLACE "^test_method_(.*)\\.c$" "\\1")
foreach(method ${methods})
  linsweep_test_program(test_method_${method} test_method_${method}.c)
  target_link_libraries(test_method_${method} PRIVATE oracle_harness)
  add_test(NAME oracle-${method} COMMAND test_method_${method})
  add_test(NAME oracle-${method}-brief COMMAND test_method_${method})
  set_tests_properties(oracle-${method}-brief
                       PROPERTIES ENVIRONMENT "LINSWEEP_TEST_ROUNDS=${brief_rounds};LINSWEEP_TEST_SEED=2" LABELS sanitize)
endforeach()

add_test(NAME oracle-brief COMMAND test_random)
add_test(NAME oracle-padded-brief COMMAND test_padded *-register/*)
set_tests_properties(oracle-brief oracle-padded-brief
                     PROPERTIES ENVIRONMENT "LINSWEEP_TEST_ROUNDS=${brief_rounds};LINSWEEP_TEST_SEED=2")
set_tests_properties(oracle-brief oracle-padded-brief oracle-traps PROPERTIES LABELS sanitize)

add_test(NAME oracle-cpu-kernels COMMAND test_kernels kernels_*)
add_test(NAME oracle-cpu-models COMMAND test_kernels every_model_*)
# Only one model, since each program takes long to compile. tests/oracle/run has another.
add_test(NAME oracle-cpu-padded COMMAND test_kernels padded_atomic_*)
set_tests_properties(oracle-cpu-kernels oracle-cpu-models oracle-cpu-padded
                     PROPERTIES ENVIRONMENT LINSWEEP_TEST_DEVICE=cpu)

linsweep_test_program(test_simulated test_kernels.c oclgrind_threads.c)
target_link_libraries(test_simulated PRIVATE oracle_harness)
foreach(function clFinish clFlush clCreateBuffer clReleaseMemObject clEnqueueMapBuffer clEnqueueUnmapMemObject
    clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueFillBuffer clEnqueueNDRangeKernel clWaitForEvents
    clReleaseCommandQueue clCreateProgramWithBinary clBuildProgram clCreateKernel)
  target_link_options(test_simulated PRIVATE LINKER:--wrap=${function})
endforeach()
add_test(NAME oracle-oclgrind COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh $<TARGET_FILE:test_simulated> simulated_*)

# With PoCL passing for a GPU, the groups have a GPU's sizes, and sweeps move between it and the host.
add_test(NAME oracle-as-gpu COMMAND test_kernels kernels_on_an_*)
set_tests_properties(oracle-as-gpu PROPERTIES
  ENVIRONMENT "LINSWEEP_TEST_DEVICE=gpu;DISGUISE=gpu;LD_PRELOAD=$<TARGET_FILE:faulty_opencl>")
