"""Labelled formats to documents."""
