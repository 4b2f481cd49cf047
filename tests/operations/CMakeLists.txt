graphkiln_python_test(access_test.py)
