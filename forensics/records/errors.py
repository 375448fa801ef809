"""Failures that are the user's to mend. The command line prints them without a traceback."""


class ForensicsError(Exception):
    """A failure whose message names its cause and says what to do next."""

    exit_code = 2


class InputError(ForensicsError):
    """Bad input or usage."""


class ModelUnavailableError(ForensicsError):
    """A model was required and could not be had."""

    exit_code = 3
