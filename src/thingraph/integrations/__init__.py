"""Thin adapters to the libraries that people already use."""
