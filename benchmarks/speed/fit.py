"""Fits a study with prefreg.fit on one core: fit.py STUDY RESULT."""

import json
import sys
from pathlib import Path

import prefreg

result = prefreg.fit(sys.argv[1], cores=1)
means = {row.term: [row.mean, row.se_mean] for row in result.summary.itertuples()}
Path(sys.argv[2]).write_text(json.dumps(result.diagnostics.model_dump() | {"means": means}))
