pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# linsweep_test_program(NAME SOURCE...): a cmocka program that can call the library's internal functions.
function(linsweep_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE linsweep_internal PkgConfig::CMOCKA)
  target_compile_definitions(${name} PRIVATE DATASETS="${PROJECT_SOURCE_DIR}/datasets")
endfunction()

# linsweep_python_test(NAME SCRIPT): a unittest script that can import tests/cli/support.py.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
# A sanitizer would exit with 1, which is also the status of an invalid history. And PoCL's LLVM replaces the signal
# stack of the thread that loads it, which ASan then cannot free.
set(sanitizer_options ASAN_OPTIONS=exitcode=99:use_sigaltstack=0 UBSAN_OPTIONS=exitcode=99)
function(linsweep_python_test name script)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "LINSWEEP_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;${sanitizer_options}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
