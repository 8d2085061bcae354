"""The prefreg command."""
