# The command is a Python package, frontend/python/vxtriton. This only starts it in a build folder:
# an installation gets it from the wheel, as a console script.
configure_file(vxtriton "${PROJECT_BINARY_DIR}/bin/vxtriton" COPYONLY)
