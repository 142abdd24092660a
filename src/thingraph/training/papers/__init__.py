"""Trains the two papers' models, and regenerates their tables and figures."""
