linsweep_python_test(go test_go.py)

# cgo builds this for the binding. Here it gets the project's warnings, and the linter finds its flags.
add_library(go_bridge OBJECT ${PROJECT_SOURCE_DIR}/bindings/go/bridge.c)
target_link_libraries(go_bridge PRIVATE linsweep::linsweep)
