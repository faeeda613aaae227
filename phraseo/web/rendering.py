"""Templates, and the few functions that they call. Every value is escaped."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from phraseo.model import dimensions, entry, lines
from phraseo.model.forms import tree_text
from phraseo.model.notation import constraint_text, translation_text
from phraseo.model.source import ACTIONS, ImportReport
from phraseo.model.text import amount, counted, some
from phraseo.web import addresses
from phraseo.web.figures import tree_figure
from phraseo.web.forms import TEXTS
from phraseo.web.glossary import explanation, with_terms

_MEASURES = {"pmi": "PMI", "log_dice": "logDice"}


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(values)


def number(value: float | None) -> str:
    if value is None:
        return "–"
    return (f"{value:,}" if isinstance(value, int) else f"{value:,.2f}").replace("-", "−")


def percent(share: float | None) -> str:
    return "–" if share is None else "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def moment(stamp: str) -> str:
    return f"{stamp[:16].replace('T', ' ')} UTC" if stamp else ""


def storing(report: ImportReport) -> bool:
    return not report.unchanged and any(report.read.values())


@cache
def static(name: str) -> str:
    """The address changes with the file, so browsers may keep it."""
    return f"/static/{name}?{crc32((files('phraseo.web') / 'static' / name).read_bytes()):x}"


@cache
def language_names() -> dict[str, str]:
    from icu import Locale

    codes = sorted({name for name in Locale.getAvailableLocales() if len(name) == 2})
    return {code: Locale(code).getDisplayLanguage(Locale("en")) for code in codes}


def measure_name(name: str) -> str:
    return _MEASURES.get(name, name.replace("_", " "))


def marked(text: str, spans: Iterable[tuple[int, int]], start: int = 0) -> Markup:
    """A text with its spans marked. It may be the part of a longer one that begins at `start`."""
    pieces, done = [], 0
    for left, right in sorted(spans):
        left, right = max(left - start, done), max(right - start, done)
        pieces += [escape(text[done:left]), Markup("<mark>{}</mark>").format(text[left:right])]
        done = right
    return Markup().join([*pieces, text[done:]])


def linked(text: str, markings: Sequence[Any], address: Callable[[Any], str]) -> Markup:
    """A text whose marked words lead to their expressions. A shared word leads to the first."""
    owners = {span: each for each in reversed(markings) for span in each.spans}
    pieces, done = [], 0
    for (left, right), each in sorted(owners.items(), key=lambda item: item[0]):
        link = Markup('<a href="{}" title="{}"><mark>{}</mark></a>')
        pieces += [
            escape(text[done:left]),
            link.format(address(each), each.expression, text[left:right]),
        ]
        done = right
    return Markup().join([*pieces, text[done:]])


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("phraseo.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = (
        number,
        percent,
        counted,
        amount,
        some,
        moment,
        with_terms,
        measure_name,
        marked,
        linked,
        constraint_text,
        translation_text,
        tree_text,
    )
    environment.filters.update({each.__name__: each for each in filters})
    environment.tests["storing"] = storing
    environment.globals.update(
        static=static,
        language_names=language_names,
        url=addresses.url,
        about=addresses.about,
        entry_url=addresses.entry_url,
        article_url=addresses.article_url,
        varied=addresses.varied,
        tree_figure=tree_figure,
        explanation=explanation,
        TEXTS=TEXTS,
        ACTIONS=ACTIONS,
        CATEGORY_NAMES={
            name: words if name.islower() else f"{words} ({name})"
            for name, words in entry.CATEGORIES.items()
        },
        STATUSES=entry.STATUSES,
        STRENGTHS=entry.STRENGTHS,
        LINK_KINDS=entry.LINK_KINDS,
        VARIANT_KINDS=entry.VARIANT_KINDS,
        DIMENSIONS=dimensions.DIMENSIONS,
        LEVELS=lines.LEVELS,
        LABELS=lines.LABELS,
    )
    return environment
