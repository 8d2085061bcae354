"""One module for each workflow rule: load, one library call, save.

Its `run` takes by name any of the rule's inputs, outputs, params and wildcards, and `results`,
`threads` and `fingerprint`. Its PRELOAD names slow libraries that are imported only on first use.
It returns `receipts.PROVISIONAL` to have the next run repeat the job.
"""
