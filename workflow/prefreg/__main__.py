"""`python -m prefreg` is the prefreg command."""

import sys

from prefreg.cli.main import main

sys.exit(main())
