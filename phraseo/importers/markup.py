"""XML as a stream of elements, with line numbers and without entities."""

from collections.abc import Callable
from xml.parsers import expat

from phraseo.errors import InputError
from phraseo.importers.bundles import Member
from phraseo.progress import progress

MAX_DEPTH = 100
_CHUNK = 1 << 22


def read_elements(
    file: Member,
    root: str,
    opened: Callable[[str, dict[str, str]], None],
    closed: Callable[[str, str], None],
) -> None:
    """Call `opened` with each element's name and attributes, and `closed` with its name and text.

    Either may raise `KeyError` for an attribute that is missing, or `ValueError` with a cause.
    """
    parser = expat.ParserCreate()
    parser.buffer_text = True
    path: list[str] = []
    text: list[str] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        if not path and name != root:
            raise ValueError(f"the document is a <{name}>, where a <{root}> was expected.")
        if len(path) == MAX_DEPTH:
            raise ValueError(f"elements are nested more than {MAX_DEPTH} deep.")
        path.append(name)
        text.clear()
        opened(name, attributes)

    def end(name: str) -> None:
        closed(name, " ".join("".join(text).split()))
        path.pop()
        text.clear()

    def refuse(name: str, *_: object) -> None:
        raise ValueError(f"the XML entity '{name}' is refused. Write its text in its place.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text.append
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        with progress("Reading XML", len(file.content)) as advance:
            for at in range(0, len(file.content), _CHUNK):
                parser.Parse(file.content[at : at + _CHUNK])
                advance(_CHUNK)
        parser.Parse(b"", True)
        return
    except expat.ExpatError as error:
        cause = f"this is not well-formed XML: {expat.ErrorString(error.code)}."
    except KeyError as error:
        cause = f"<{path[-1]}> has no attribute {error}."
    except (ValueError, LookupError) as error:
        cause = str(error)
    raise InputError.at(file.location, parser.CurrentLineNumber, cause)
