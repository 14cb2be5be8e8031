"""The one error that a bad model raises."""


class ModelFileError(ValueError):
    """A model file is missing, damaged, or of a newer format."""


def one_line(error: BaseException) -> str:
    """The start of a library's message, which may quote much of a damaged file."""
    return " ".join(str(error)[:400].split()) or type(error).__name__
