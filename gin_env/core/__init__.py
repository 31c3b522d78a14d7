"""The rules, compiled with Numba: no I/O, no global random state, and no bounds checks."""
