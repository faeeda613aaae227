"""A book as a PDF, set by Typst. Its text reaches Typst as data, and never as markup."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from phraseo import files
from phraseo.errors import PhraseoError
from phraseo.exporters.readers.book import ASSETS, Book, BookArticle, Paragraph, Run
from phraseo.files import PathLike
from phraseo.model.text import primary
from phraseo.progress import progress

_LONG_WORD = re.compile(r"\w{28}(?=\w{4})")


def write(book: Book, path: PathLike) -> None:
    with (
        files.replacing(path) as stream,
        TemporaryDirectory() as scratch,
        progress("Typesetting", None),
    ):
        main = Path(scratch, "book.typ")
        main.write_bytes((ASSETS / "book.typ").read_bytes())
        Path(scratch, "book.json").write_text(json.dumps(_data(book), ensure_ascii=False), "utf-8")
        try:
            # This standard refuses a letter that no font has, which would print as an empty box.
            stream.write(typst.compile(str(main), root=scratch, pdf_standards=["a-2b"]))
        except typst.TypstError as error:
            cause = error.message.removeprefix("PDF/A-2b error: ")
            raise PhraseoError(
                f"The PDF could not be set: {cause}{_place_of(cause, book)}. If a letter has no "
                "font, install one that has it, such as a Noto font."
            ) from None


def _data(book: Book) -> dict[str, Any]:
    places = {article.id: number for number, article in enumerate(book.articles)}

    def run(each: Run) -> list[Any]:
        code = primary(each.language) if each.language and each.language != book.wording else None
        return [
            each.style,
            _breakable(each.text),
            code,
            each.right_to_left,
            places.get(each.target),
        ]

    def paragraph(each: Paragraph) -> list[Any]:
        return [each.style, each.right_to_left, bool(each.sense), [*map(run, each.runs)]]

    def article(each: BookArticle) -> list[Any]:
        return [places[each.id], each.headword, [*map(paragraph, each.paragraphs)]]

    return {
        "title": book.title,
        "imprint": book.imprint,
        "language": primary(book.language),
        "backwards": book.articles[len(places) // 2].paragraphs[0].right_to_left,
        "wording": book.wording,
        "index": book.words["keywords"],
        "front": [[heading, [*map(paragraph, own)]] for heading, own in book.front],
        "letters": [[letter, [*map(article, own)]] for letter, own in book.letters.items()],
        "keywords": [
            [word, [[places[each.id], each.headword] for each in articles]]
            for keywords in book.keywords.values()
            for word, articles in keywords
        ],
    }


def _breakable(text: str) -> str:
    """A word that is wider than a column would run over the next one."""
    return _LONG_WORD.sub("\\g<0>\u200b", text)


def _place_of(message: str, book: Book) -> str:
    """The article that has the letter which a message quotes."""
    for letters in re.findall(r"""["'`]([^\0-\x7f]+)["'`]""", message):
        for article in book.articles:
            if any(letters in run.text for each in article.paragraphs for run in each.runs):
                return f", in '{article.headword}'"
    return ""
