"""The errors that a user can mend. The command prints each as one line."""


class ThingraphError(Exception):
    """The base of every error that thingraph raises on purpose."""


class InputError(ThingraphError):
    """A text or a labelled file cannot be read."""


class ModelError(ThingraphError):
    """A model folder cannot be loaded."""
