"""Bad input and programmer error are different exceptions."""


class UserError(ValueError):
    """Something that the user can put right. The message is one line: the cause, and what to do."""


class BrokenGameError(RuntimeError):
    """A game broke its contract with the engine."""


def quoted(value: object, limit: int = 40) -> str:
    """A user's value for a message: escaped, and short however long it was."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 3] + "..."


def leaves(error: BaseException) -> list[BaseException]:
    """The errors inside the groups that nurseries raise."""
    if isinstance(error, BaseExceptionGroup):
        return [leaf for inner in error.exceptions for leaf in leaves(inner)]
    return [error]
