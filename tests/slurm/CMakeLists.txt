linsweep_python_test(slurm test_slurm.py)
