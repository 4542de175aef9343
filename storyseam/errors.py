"""Errors that a user can act on. Each message names the file or address, the cause and the fix."""


class StoryseamError(Exception):
    """A mistake or an outage, not a bug: the command line prints it and exits 2."""


class InputError(StoryseamError, ValueError):
    """A transcript, config or option that cannot be used as given."""


class ModelError(StoryseamError):
    """A model that cannot be found, loaded or run."""


class LanguageWarning(UserWarning):
    """The transcript is in a language in which a model cannot do all its work."""


class StatedLanguageWarning(LanguageWarning):
    """A transcript states one language, and reads as another."""


class ServerError(ModelError):
    """A server that did not answer in time, or refused the request."""
