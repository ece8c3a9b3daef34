"""What the Python front ends share: the toolchain's files, and the versions that they work with."""
