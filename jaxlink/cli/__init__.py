"""Arguments, progress, tables and exit codes: the only part of jaxlink that prints.

Commands import what they need as they run, so that `--help` and the commands without a model never wait for JAX.
"""
