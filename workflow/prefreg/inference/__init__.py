"""From a Problem to its posterior: quadrature, preconditioning, sampling and diagnostics."""
