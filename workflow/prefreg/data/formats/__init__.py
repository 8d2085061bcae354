"""One reader for each kind of data file, imported only when such a file is read."""
