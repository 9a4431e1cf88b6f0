linsweep_python_test(jepsen test_jepsen.py)
