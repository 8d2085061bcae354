"""What the Snakemake workflow stands on: its settings, its receipts and its processes."""
