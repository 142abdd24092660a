"""Labelled formats to documents, and back."""
