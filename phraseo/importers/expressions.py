"""The expressions of a list or a table, in order."""

from phraseo.errors import InputError
from phraseo.files import PathLike
from phraseo.importers.tables import EXPRESSION, read_table
from phraseo.model.forms import identity_of


def read_expressions(path: PathLike, language: str, encoding: str | None = None) -> list[str]:
    """From the column `expression` or the first one; or from the columns `verb` and `noun`."""
    expressions = []
    for row in read_table(path, {"expression": (*EXPRESSION, "verb")}, encoding=encoding):
        paired = "verb" in row.headings and not row["verb"]
        expressions.append(
            f"{row['expression']} {row['noun']}".strip() if paired else row["expression"]
        )
        try:
            identity_of(expressions[-1], language)
        except InputError as error:
            raise row.error(str(error)) from None
    return expressions
