# The properties are shared with the fuzzers, which link only these layers.
add_library(input_properties STATIC transcript.c properties.c)
target_include_directories(input_properties PUBLIC .)
target_link_libraries(input_properties PUBLIC linsweep_base linsweep_history linsweep_input)

add_library(input_support STATIC support.c sample_files.c)
target_link_libraries(input_support PUBLIC input_properties PkgConfig::CMOCKA PRIVATE linsweep_internal)
target_compile_definitions(input_support PUBLIC DATASETS="${PROJECT_SOURCE_DIR}/datasets"
                                                SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

foreach(suite values pairing edn log json csv timestamps end_marks jepsen pack files archives source memory generate)
  add_executable(test_input_${suite} test_${suite}.c)
  target_link_libraries(test_input_${suite} PRIVATE input_support)
  add_test(NAME input-${suite} COMMAND test_input_${suite})
  set_tests_properties(input-${suite} PROPERTIES LABELS sanitize TIMEOUT 300)
endforeach()
target_link_options(test_input_memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
