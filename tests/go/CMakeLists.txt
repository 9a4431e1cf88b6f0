linsweep_python_test(go test_go.py)
