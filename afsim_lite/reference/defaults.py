"""A command's default, as a user would write it."""

from afsim_lite.reference.trial import trial
from afsim_lite.syntax.vocabulary import Command
from afsim_lite.views.defaults import default_text


def readable_default(command: Command) -> str:
    """In Markdown; empty if there is no default to speak of."""
    if command.default in (None, "", ()) or not command.kind.usage:
        return ""
    text = default_text(command)
    words = text.split()
    if trial(command.kind, words, {}) == (len(words), True):
        return f"`{text}`"
    # No file can give this value: it is no limit, or a mark such as a period of zero.
    return text if text == "unlimited" else "not set"
