"""Trains and exports models. Nothing outside this package imports torch."""
