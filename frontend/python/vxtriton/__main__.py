"""`python -m vxtriton` is the vxtriton command."""

import sys

from .cli import main

sys.exit(main())
