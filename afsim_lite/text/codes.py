"""The stable code of every diagnostic, with its severity and meaning."""

from enum import Enum

ERROR = "error"
WARNING = "warning"
NOTE = "note"


class Code(Enum):
    # Files and variables
    UNREADABLE_FILE = ERROR, "A file is missing, or is not text."
    INCLUDE_CYCLE = ERROR, "A file includes itself, directly or through others."
    UNDEFINED_VARIABLE = ERROR, "A `$<NAME>$` or a path variable has no value."
    UNUSED_DEFINE = ERROR, "A `-D` names a variable that the files never use."
    LIMIT_EXCEEDED = ERROR, "The input is larger or deeper than a stated limit."
    EMPTY_INPUT = WARNING, "The input is empty, or holds only comments."
    ASSUMED_ENCODING = WARNING, "Text outside comments depends on a guess at the encoding."

    # Words and blocks
    UNCLOSED_TEXT = ERROR, "A quote, a comment or a `$<` is never closed."
    UNKNOWN_COMMAND = ERROR, "A word is not a command."
    MISSPELLED_WORD = ERROR, "A word is within two edits of a valid one."
    MISPLACED_COMMAND = ERROR, "A command belongs in another block, or to another type."
    UNCLOSED_BLOCK = ERROR, "A block's closing word is missing or wrong."
    MISSING_OPENER = ERROR, "A block has its closing word, but not its opening one."
    SWAPPED_WORDS = ERROR, "Two neighbouring words have changed places."
    FOREIGN_SYNTAX = ERROR, "A Markdown fence, a curly quote, a brace or a foreign comment."
    TRAILING_SEMICOLON = WARNING, "An unquoted name ends in `;`, which becomes part of it."
    STRAY_CLOSER = ERROR, "A closing word has no block to close."
    MISSING_ARGUMENT = ERROR, "A command ends too early."
    INVALID_VALUE = ERROR, "An argument is malformed or out of range."
    INVALID_UNIT = ERROR, "A unit is missing, unknown or of the wrong dimension."
    NOT_SIMULATED = WARNING, "This product does not model the thing; `run` refuses it."
    LEFT_OUT = WARNING, "`--skip-unsupported` left something out."
    NO_EFFECT = NOTE, "Commands that cannot change a result were accepted."

    # Meaning
    UNDEFINED_NAME = ERROR, "A name refers to nothing."
    DUPLICATE_NAME = ERROR, "A name is defined twice."
    INHERITANCE_CYCLE = ERROR, "A type derives from itself."
    MISSING_COMMAND = ERROR, "A block lacks something that it needs."
    CONFLICTING_COMMANDS = ERROR, "Two settings cannot both hold."
    MISSING_ADD = WARNING, "A platform gains a part without `add`."
    NEVER_USED = WARNING, "Something that was written can never take effect."

    # Files that load but cannot work
    SHADOWED_PROCESS = WARNING, "An earlier `process` takes every message that this one selects."
    ROUTED_NOWHERE = WARNING, "Messages are made or received, but no link leads on."
    DIFFERENT_NETWORKS = WARNING, "A link's recipient has no comm in the sender's network."
    INSTANT_LOOP = WARNING, "A loop of links has no delay in it."
    OVERLOADED_QUEUE = WARNING, "A queue's known load is 1 or more."
    NOBODY_OFFERS = WARNING, "No other platform offers the item that a requestor asks for."
    NEVER_RESERVES = WARNING, "An offeror never reserves, so it hears no request."
    NEVER_FILLED = WARNING, "An offeror starts empty, with nothing to fill it."
    OFTEN_NEGATIVE = WARNING, "A gaussian time is often negative, and then becomes zero."
    NEVER_TURNED_ON = WARNING, "A sensor starts off, and nothing turns it on."
    NO_SUCH_PART = WARNING, "A script calls on a part by a name that no such part has."
    NO_SPEED = WARNING, "A mover has somewhere to go, but is never given a speed."
    VERTICAL_LEG = WARNING, "A leg goes straight up or down, so it takes next to no time."
    SIZELESS_MESSAGES = WARNING, "A comm has a rate, but its messages have no size."
    NO_PROXIMITY_LIMIT = WARNING, "Moving platforms exchange at any distance."
    NEVER_DRAINED = WARNING, "A requestor's container fills once, and nothing drains it."

    # Scripts
    SCRIPT_SYNTAX = ERROR, "A script does not follow the grammar."
    SCRIPT_NAME = ERROR, "A script uses an unknown variable, function, class or member."
    SCRIPT_TYPE = ERROR, "A value has the wrong type, or a call the wrong arguments."
    SCRIPT_FLOW = ERROR, "A `return`, `break` or `continue` is missing or out of place."
    MAY_NOT_RETURN = WARNING, "A script may reach its end without returning a value."

    def __init__(self, severity: str, meaning: str) -> None:
        self.severity = severity
        self.meaning = meaning
        self.label = self.name.lower().replace("_", "-")
