"""What the Python front ends share: the toolchain's files, its runtime, and version checks."""
