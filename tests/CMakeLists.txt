pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# linsweep_test_program(NAME SOURCE...): a cmocka program that can call the library's internal functions.
function(linsweep_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE linsweep_internal PkgConfig::CMOCKA)
  target_compile_definitions(${name} PRIVATE DATASETS="${PROJECT_SOURCE_DIR}/datasets")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
