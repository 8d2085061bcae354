"""What is particular to the chapter: cleaning, exhibits and printed numbers."""
