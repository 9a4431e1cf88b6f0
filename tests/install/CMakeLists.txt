linsweep_python_test(install test_install.py)
