"""What the Snakemake workflow's rules and scripts share."""
