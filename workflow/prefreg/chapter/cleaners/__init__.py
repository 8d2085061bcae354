"""One cleaner for each study, and the behaviour of R that they share."""
