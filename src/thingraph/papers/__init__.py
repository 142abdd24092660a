"""The two papers' models as they run: from a model folder, without torch."""
