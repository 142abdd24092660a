"""Trains the reader of marked pairs: from SemEval's labels, and from a teacher's on many more pairs."""
