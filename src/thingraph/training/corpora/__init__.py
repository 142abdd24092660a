"""Maps each data set onto our vocabulary."""
