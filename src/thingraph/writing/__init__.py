"""Documents to graph formats."""
