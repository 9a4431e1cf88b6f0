# One client, built against each header. Both run on today's shared library.
foreach(header released current)
  add_executable(client_${header} client.c)
  target_link_libraries(client_${header} PRIVATE linsweep::linsweep)
endforeach()
target_include_directories(client_released BEFORE PRIVATE fixtures/include)

linsweep_python_test(release test_release.py)
