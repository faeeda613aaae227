"""simplemma's table from form to lemma. It is slow to load, so it is asked last."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache

from phraseo.model.text import primary


@cache
def dictionary(code: str) -> Callable[[str], str | None]:
    from simplemma.strategies import DictionaryLookupStrategy

    table, name = DictionaryLookupStrategy(), dictionary_name(code)

    def lemma_of(word: str) -> str | None:
        """The table takes some verbs for the separated forms of longer ones."""
        lemma = table.get_lemma(word, name) if name else None
        return word if lemma and len(word) > 4 and lemma.endswith(word) else lemma

    return lemma_of


@cache
def paradigms(code: str) -> Counter[str]:
    """How many forms the table has of each lemma."""
    from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

    name = dictionary_name(code)
    return Counter(DEFAULT_DICTIONARY_FACTORY.get_dictionary(name).values() if name else ())


def listed_forms(code: str) -> Callable[[str], list[str]]:
    """The table's forms of a lemma, whatever their letter case."""
    from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

    name, forms = dictionary_name(code), defaultdict[str, list[str]](list)
    for form, lemma in DEFAULT_DICTIONARY_FACTORY.get_dictionary(name).items() if name else ():
        forms[lemma].append(form)
    return lambda lemma: [f.lower() for each in (lemma, lemma.title()) for f in forms.get(each, ())]


def dictionary_name(code: str) -> str | None:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    name = primary(code)
    name = {"hr": "hbs", "sr": "hbs", "bs": "hbs", "no": "nb"}.get(name, name)
    return name if name in SUPPORTED_LANGUAGES else None
