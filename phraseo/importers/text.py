"""Parsing plain text through spaCy, into the pieces that a corpus is built from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from phraseo.corpus.chunks import CONLLU, Piece
from phraseo.corpus.dialects import Dialect, recognise
from phraseo.corpus.workers import map_shards
from phraseo.errors import InputError, PhraseoError, require_extra
from phraseo.files import COMPRESSED, read_lines, replacing, stem
from phraseo.importers.kinds import refuse_other_kind
from phraseo.interface import command, installing, option
from phraseo.model.language import language as rules_of
from phraseo.model.text import counted, primary

PARAGRAPH_CHARACTERS = 10_000
"""The parser's memory grows with its input, so a longer paragraph is cut at a sentence's end."""
BATCH_CHARACTERS = 50_000
WRAPPED_WIDTH = 120
"""A longer line was not wrapped, so a paragraph ends with it."""
SERIAL_CHARACTERS = 400_000
"""Less text than this is parsed before other processes could load the model."""
BYTES_AN_HOUR, PACKING = 110e6, 3
"""What one core parses, and how many times larger a compressed text is when it is unpacked."""
_STOP = r"""[.!?。！？؟]["'”’»)]*"""
_ENDED = re.compile(rf"{_STOP}$")
_CUTS = [re.compile(rf"(?s).*{_STOP} "), re.compile(r"(?s).* "), re.compile(r"(?s).*")]
_LISTED = re.compile(r"(?:[-*•·▪‣◦]|\d{1,2}[.)]) (?=[^\W\d_a-z])")
"""A line that opens an item of a list."""
HEADLINE_WORDS, SMALL_WORD = range(3, 21), 4
_HYPHENATED = re.compile(r"\w-$")
Paragraph = tuple[str, str]
"""Its place (the number of its first line, with `-2` and so on for later parts) and its text."""


@dataclass(frozen=True)
class TextBatch:
    file: Path
    number: int
    paragraphs: list[Paragraph]
    progress: int
    gap: bool = False
    """Whether some of the file's text is left out before it."""

    def __len__(self) -> int:
        return sum(len(text) for _, text in self.paragraphs)


def installed_model(language: str) -> str | None:
    """The largest spaCy model for the language, if there is any."""
    code = primary(language)
    names = (
        f"{code}_core_{kind}_{size}" for size in ("lg", "md", "sm") for kind in ("web", "news")
    )
    return next(filter(find_spec, names), None) if find_spec("spacy") else None


def model_for(language: str, model: str | None = None) -> str:
    require_extra("text", "spacy")
    if chosen := model or installed_model(language):
        return chosen
    code = primary(language)
    usual = f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_sm"
    raise PhraseoError(
        f"No spaCy model is installed for '{code}', such as {usual}. "
        + installing(f"Run 'python -m spacy download {usual}', or name one with {option('model')}.")
    )


def text_pieces(
    files: Sequence[Path],
    language: str,
    model: str | None = None,
    encoding: str | None = None,
    dialect: Dialect | None = None,
    scheduler: str | None = None,
) -> Iterator[Piece]:
    """The files' sentences in CoNLL-U, in order, with ids such as `letter:12.2`.

    That is the second sentence of the paragraph that begins on line 12 of letter.txt.
    """
    for file in files:
        refuse_other_kind(file)
    read = chain.from_iterable(batches(file, encoding) for file in files)
    model = model_for(language, model)
    yield from parsed_pieces(read, model, dialect_for(model, dialect), scheduler)


def parsed_pieces(
    read: Iterable[TextBatch],
    model: str,
    dialect: Dialect,
    scheduler: str | None = None,
    keep: Path | None = None,
) -> Iterator[Piece]:
    """A piece for each batch. What is parsed stays in the folder `keep`, for a second try."""
    from joblib import Parallel, delayed

    parse = partial(_parse, model, dialect, keep)
    unread, first = in_groups(read, BATCH_CHARACTERS), list[list[TextBatch]]()
    while (size := sum(map(len, chain(*first)))) <= SERIAL_CHARACTERS:
        if not (group := next(unread, None)):
            break
        first.append(group)
    if scheduler:
        parsed = map_shards(parse, chain(first, unread), scheduler)
    else:
        run = Parallel(-1 if size > SERIAL_CHARACTERS else 1, return_as="generator")
        parsed = run(map(delayed(parse), chain(first, unread)))
    yield from chain.from_iterable(parsed)


def in_groups(read: Iterable[TextBatch], characters: int) -> Iterator[list[TextBatch]]:
    group, size = list[TextBatch](), 0
    for batch in read:
        group.append(batch)
        if (size := size + len(batch)) >= characters:
            yield group
            group, size = [], 0
    if group:
        yield group


def slow_parse(files: Iterable[Path]) -> str:
    """A warning, if parsing these files would take over an hour on this machine."""
    from joblib import cpu_count

    size = sum(f.stat().st_size * (PACKING if f.suffix.lower() in COMPRESSED else 1) for f in files)
    if (hours := size / BYTES_AN_HOUR / cpu_count()) <= 1:
        return ""
    return (
        f"Parsing this text will take about {counted(round(hours), 'hour')} here. With "
        f"{option('sample')}, only so many words are parsed and the rest is indexed. Then "
        f"{command('harvest')} parses what an expression needs."
    )


def paragraphs(file: Path, encoding: str | None = None) -> Iterator[Paragraph]:
    """Paragraphs with their wrapped lines joined, and single spaces between their words."""
    start, parts, text, closed = 0, 0, "", False

    def place() -> str:
        return f"{start}-{parts + 1}" if parts else str(start)

    for number, written in enumerate(read_lines(file, encoding), 1):
        if "\x00" in written:
            raise InputError.at(file, number, "this is not plain text. Save it as a .txt file.")
        line = " ".join(written.split())
        if text and (not line or (closed and not line[0].islower()) or _LISTED.match(line)):
            yield place(), text
            text = ""
        if not text:
            start, parts = number, 0
        text += line if not text or _HYPHENATED.search(text[-2:]) else f" {line}"
        closed = len(line) > WRAPPED_WIDTH or (
            _ENDED.search(line[-8:]) is not None and not abbreviated(line)
        )
        at = 0
        while len(text) - at > PARAGRAPH_CHARACTERS:
            cuts = (cut.match(text, at, at + PARAGRAPH_CHARACTERS) for cut in _CUTS)
            part = next(filter(None, cuts))
            yield place(), part[0].strip()
            parts, at = parts + 1, part.end()
        text = text[at:]
    if text:
        yield place(), text


def as_sentence(text: str) -> str:
    """A headline without the capitals that would make names of its words. Its length stays."""
    words = text.split(" ", HEADLINE_WORDS.stop)
    if len(words) not in HEADLINE_WORDS or not any(word[:1].isupper() for word in words[2:]):
        return text
    small = [word for word in words if word[:1].islower()]
    is_headline = 2 * len(small) < len(words) - 1 and all(len(w) <= SMALL_WORD for w in small)
    is_headline &= text.isupper() or not _ENDED.search(text[-8:])
    lowered = text[0] + text[1:].lower()
    return lowered if is_headline and len(lowered) == len(text) else text


def abbreviated(line: str) -> bool:
    """Whether a line may end in *Mr.* or *e.g.*, which is for the parser to decide."""
    word = line.rpartition(" ")[2]
    return word.endswith(".") and ("." in word[:-1] or (len(word) <= 5 and not word[0].islower()))


def batches(file: Path, encoding: str | None) -> Iterator[TextBatch]:
    number, unreported, size = 1, file.stat().st_size, 0
    held: list[Paragraph] = []
    for paragraph in paragraphs(file, encoding):
        if size >= BATCH_CHARACTERS:
            yield TextBatch(file, number, held, min(size, unreported))
            number, held, unreported, size = number + 1, [], max(unreported - size, 0), 0
        held.append(paragraph)
        size += len(paragraph[1])
    if held:
        yield TextBatch(file, number, held, unreported)


@lru_cache(2)
def _pipeline(model: str) -> Any:
    import spacy

    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except (OSError, ValueError, ImportError, AttributeError, TypeError):
        advice = f"Run 'python -m spacy download {model}', or give a model's folder."
        if Path(model).is_dir():
            advice = "Give the folder that holds the model's config.cfg."
        raise PhraseoError(
            f"spaCy cannot load the model '{model}'. " + installing(advice)
        ) from None
    if not {"parser", "senter", "sentencizer"}.intersection(pipeline.pipe_names):
        pipeline.add_pipe("sentencizer")
    return pipeline


def dialect_for(model: str, given: Dialect | None) -> Dialect:
    require_extra("text", "spacy")
    labels = _pipeline(model).pipe_labels.get("parser", ())
    return given or recognise([{"DEPREL": label} for label in labels])


def _parse(model: str, dialect: Dialect, keep: Path | None, group: list[TextBatch]) -> list[Piece]:
    _pipeline(model)  # joblib would take a model that its worker loads later for a leak
    kept = keep and keep / f"{xxh3_64_hexdigest(repr(group).encode())}.parsed"
    texts = kept.read_bytes().split(b"\0") if kept and kept.exists() else [*_conllu(model, group)]
    if kept and not kept.exists():
        with replacing(kept, own=True) as stream:
            stream.write(b"\0".join(texts))
    return [
        Piece(b.file, b.number, data, data.count(b"\n"), CONLLU, dialect, "", b.progress, gap=b.gap)
        for b, data in zip(group, texts, strict=True)
    ]


def _conllu(model: str, group: list[TextBatch]) -> Iterator[bytes]:
    pipeline = _pipeline(model)
    keeps_case = rules_of(pipeline.lang).capital_nouns
    texts = (text for batch in group for _, text in batch.paragraphs)
    parses = pipeline.pipe(texts if keeps_case else map(as_sentence, texts), batch_size=32)
    for batch in group:
        name, lines = "_".join(stem(batch.file).split()), list[str]()
        for (place, text), parsed in zip(batch.paragraphs, parses, strict=False):
            for number, sentence in enumerate(parsed.sents, 1):
                written = text[sentence.start_char : sentence.end_char]
                lines += [f"# sent_id = {name}:{place}.{number}", f"# text = {written}"]
                lines += [*(_row(word, sentence.start - 1, text) for word in sentence), ""]
        yield "\n".join([*lines, ""]).encode()


def _row(word: Any, before: int, text: str) -> str:
    head = 0 if word.head.i == word.i else word.head.i - before
    form = text[word.idx : word.idx + len(word)]
    lemma = form if word.is_punct else word.lemma_
    glued = not word.whitespace_ and word.i + 1 < len(word.doc)
    cells = (word.i - before, form, lemma, word.pos_, word.tag_, word.morph, head, word.dep_)
    return "\t".join(str(cell) or "_" for cell in (*cells, "", "SpaceAfter=No" * glued))
