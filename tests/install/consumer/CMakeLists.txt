# A separate project that uses an installed linsweep. The test copies examples/simulator.c beside this.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES C)

find_package(linsweep 0.1 REQUIRED)

add_executable(with_shared simulator.c)
target_link_libraries(with_shared PRIVATE linsweep::linsweep)

add_executable(with_static simulator.c)
target_link_libraries(with_static PRIVATE linsweep::static)
