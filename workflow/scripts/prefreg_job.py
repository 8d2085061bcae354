"""Each script imports this first, since it must run before NumPy and the package are loaded."""

import atexit
import gc
import os
import signal
import sys

sys.path.insert(0, os.environ["PREFREG_PATH"])  # the package need not be installed

from prefreg.jobs.attempts import job
from prefreg.jobs.process import THREAD_LIMITS

__all__ = ["job"]

os.environ.update(THREAD_LIMITS)
signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback if Ctrl-C comes during the imports
# Searching the libraries' objects for garbage takes a quarter of the time to import and to exit.
gc.set_threshold(200_000)
atexit.register(gc.freeze)
