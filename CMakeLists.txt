cmake_minimum_required(VERSION 3.20)
project(linsweep VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Batch linearizability checker for OpenCL devices")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(LINSWEEP_TESTS "Build the tests (needs cmocka)" OFF)
option(LINSWEEP_ASSERTIONS "Keep assertions in an optimised build" ${LINSWEEP_TESTS})
option(LINSWEEP_WERROR "Make compiler warnings errors" OFF)
option(LINSWEEP_SANITIZE "Build with ASan and UBSan" OFF)
option(LINSWEEP_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wvla
                    $<$<BOOL:${LINSWEEP_WERROR}>:-Werror>)
if(LINSWEEP_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()
if(LINSWEEP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=address,undefined)
elseif(LINSWEEP_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread -g1)
  add_link_options(-fsanitize=thread)
endif()

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET jansson libarchive libxxhash)
find_library(CSV_LIBRARY csv REQUIRED) # libcsv has no pkg-config file

# One object library per folder, so that a test or a fuzzer can link just the layers that it needs.
add_library(linsweep_settings INTERFACE)
target_include_directories(linsweep_settings INTERFACE include host kernels)
target_compile_definitions(linsweep_settings INTERFACE LINSWEEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(linsweep_settings INTERFACE Threads::Threads OpenCL::OpenCL ZLIB::ZLIB
                                                  PkgConfig::LIBRARIES ${CSV_LIBRARY} m)

file(GLOB layers RELATIVE ${PROJECT_SOURCE_DIR}/host CONFIGURE_DEPENDS host/*)
list(REMOVE_ITEM layers cli)
set(LINSWEEP_OBJECTS)
foreach(layer IN LISTS layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS host/${layer}/*.c)
  if(sources)
    add_library(linsweep_${layer} OBJECT ${sources})
    target_link_libraries(linsweep_${layer} PUBLIC linsweep_settings)
    list(APPEND LINSWEEP_OBJECTS $<TARGET_OBJECTS:linsweep_${layer}>)
  endif()
endforeach()
include(cmake/Kernels.cmake)
include(cmake/Pages.cmake)
# Optimising every instrumented kernel would take longer than the tests do.
if(LINSWEEP_SANITIZE OR LINSWEEP_SANITIZE_THREADS)
  target_compile_options(linsweep_kernels PRIVATE -O0)
endif()

# The whole library with its internal symbols visible, for the tests.
add_library(linsweep_internal STATIC ${LINSWEEP_OBJECTS})
target_link_libraries(linsweep_internal PUBLIC linsweep_settings)

include(cmake/Libraries.cmake)

# The program links the library as any client would, so it compiles its own copy of base.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS host/cli/*.c host/base/*.c)
add_executable(linsweep ${sources})
target_include_directories(linsweep PRIVATE host)
target_link_libraries(linsweep PRIVATE linsweep::static PkgConfig::LIBRARIES m)

add_executable(bench_generate bench/generate.c)
include(cmake/Install.cmake)

if(LINSWEEP_TESTS)
  add_subdirectory(examples)
  enable_testing()
  add_subdirectory(tests)
endif()
