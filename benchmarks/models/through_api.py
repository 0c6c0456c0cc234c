"""Runs a scenario through the Python API. Usage: through_api.py FILE END_TIME [NAME=VALUE...]."""

import sys

import afsim_lite

file, end_time, *defines = sys.argv[1:]
scenario = afsim_lite.load(file, defines=dict(each.split("=") for each in defines))
afsim_lite.run(scenario, end_time=float(end_time))
