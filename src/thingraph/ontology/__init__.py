"""The classes and predicates that a graph is typed with."""
