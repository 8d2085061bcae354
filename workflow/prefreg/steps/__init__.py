"""One module for each workflow rule: load, one library call, save."""
