foreach(example simulator own_model)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE linsweep::linsweep)
endforeach()
