"""Speed and memory, beside the chapter's listings and a PyMC model sampled by nutpie."""
