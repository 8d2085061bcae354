"""How far a fit can be trusted: the measurement checks, and cross-validation."""
