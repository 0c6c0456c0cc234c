"""Commands that act on the reading itself, and may stand between any two others."""

from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.vocabulary import Command, Kind, by_name


def _include(arguments: Arguments, once: bool = False) -> None:
    path = arguments.last_name("a path")
    source = arguments.files.include(path.text, path, once)
    if source is not None:
        arguments.words.enter(source)


def _file_path(arguments: Arguments) -> None:
    folder = arguments.last_name("a folder")
    arguments.files.add_folder(folder.text, folder)


def _define_path_variable(arguments: Arguments) -> None:
    name = arguments.name()
    value = arguments.last_name("a value")
    arguments.files.define_path_variable(name.text, value.text, value)


def _define(arguments: Arguments) -> None:
    if arguments.words.peek().starts_line:
        raise arguments.missing("a name")
    name = arguments.name()
    arguments.words.defines.define(name, arguments.words.take_rest_of_line())


DIRECTIVES = by_name(
    [
        Command("include", Kind("PATH", _include), "Reads another file here."),
        Command(
            "include_once",
            Kind("PATH", lambda arguments: _include(arguments, once=True)),
            "Reads another file here, unless it has been read already.",
        ),
        Command(
            "file_path", Kind("FOLDER", _file_path), "Adds a folder in which includes are sought."
        ),
        Command(
            "define_path_variable",
            Kind("NAME VALUE", _define_path_variable),
            "Defines `$(NAME)` and `${NAME}` for paths.",
        ),
        Command(
            "$define",
            Kind("NAME TEXT", _define),
            "Defines `$<NAME>$` as the rest of the line, unless `-D` gives it a value.",
        ),
    ]
)
