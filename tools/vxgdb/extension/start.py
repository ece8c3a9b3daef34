"""gdb runs this before it reads the program."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

import vxgdb

vxgdb.prepare()
