"""Teaches a trained model the labels of a user, and keeps its own."""
