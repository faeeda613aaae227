"""Bringing a parser's words to those of a treebank: real lemmas, and one word for each clitic and
each part of a contraction. Every distinct word is judged once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
import polars as pl

from phraseo.arrays import Array
from phraseo.corpus.conllu import Parsed
from phraseo.corpus.dialects import Dialect
from phraseo.corpus.lemma_repair import VERB_TAGS, Lemmatiser, WordType
from phraseo.corpus.roles import UPOS
from phraseo.corpus.shard import Shard
from phraseo.model.language import Language, feature_text, feature_values
from phraseo.model.text import key, unstressed

LEMMAS, TOKENS = "lemmas repaired", "contractions and clitics split"
_COLUMNS = ("FORM", "LEMMA", "UPOS", "XPOS", "FEATS")
_SMALL_TAGS = ("ADP", "DET", "PRON")
_BEFORE_NOUNS = ["DET", "ADP", "ADJ", "NUM"]
_ARTICLE = "det"
_DEPENDENT_CLAUSES = ["advcl", "ccomp", "xcomp", "csubj"]


class Part(NamedTuple):
    FORM: str
    LEMMA: str
    UPOS: str
    XPOS: str
    FEATS: str
    relation: str | None = None
    """None keeps the token's."""


def repaired(parsed: Parsed, language: Language, beside: Sequence[Shard] = ()) -> Parsed:
    """A treebank stays as it is. In a tagged corpus with no trees, only contractions are split.

    Where the sentences are too few to show which words are in use, the shards `beside` them do.
    """
    dialect = parsed.chunk[0].dialect
    has_trees = bool((parsed.heads != np.arange(len(parsed.heads))).any())
    if parsed.ranges.height or not (dialect.repair if has_trees else language.genders):
        return parsed
    words = parsed.words.with_columns(pl.col(*_COLUMNS, "DEPREL").cast(pl.String).fill_null("_"))
    words = words.with_columns(UPOS=_full_verbs(parsed, words, language))
    grouped = (
        words.with_columns(
            determiner=pl.col("DEPREL") == "det",
            determined=pl.col("UPOS").shift(1, fill_value="_").is_in(_BEFORE_NOUNS),
            opens=(pl.col("UPOS").shift(1, fill_value="_") == "PUNCT")
            | (pl.col("FORM") == pl.col("FORM").str.to_lowercase())
            | pl.int_range(pl.len()).is_in(parsed.starts.tolist()),
            helped=pl.col("LEMMA").shift(1, fill_value="_").is_in([*language.auxiliaries]),
        )
        .with_row_index()
        .group_by(*_COLUMNS, "determiner", "determined", "opens", "helped", maintain_order=True)
        .agg("index", uses=pl.len())
    )
    types = np.empty(words.height, np.int64)
    types[grouped["index"].explode().to_numpy()] = np.arange(grouped.height).repeat(grouped["uses"])
    given = [Part(*row) for row in grouped.select(_COLUMNS).rows()]
    key_of, tag_of = cache(key), cache(partial(_tag, dialect))
    keyed = [
        WordType(
            key_of(each.FORM), key_of(each.LEMMA), tag_of(each.UPOS, each.XPOS), each.FEATS, *rest
        )
        for each, rest in zip(
            given, grouped.select("determined", "opens", "helped", "uses").rows(), strict=True
        )
    ]
    mender = _Mender([*keyed, *_types_of(beside)], language)
    parts = [
        mender.contraction(part, word, determiner)
        or (mender.mended(part, word) if has_trees else [part])
        for part, word, determiner in zip(given, keyed, grouped["determiner"], strict=True)
    ]
    changes: Counter[str] = Counter()
    for word, new in zip(keyed, parts, strict=True):
        changes[TOKENS if new[1:] else LEMMAS] += word.uses * (
            bool(new[1:]) or key_of(new[0].LEMMA) != word.lemma
        )
    parsed = replace(_expanded(parsed, words, types, parts, has_trees), repaired=+changes)
    return _with_clitic_groups(parsed, language) if has_trees and language.clitic_hosts else parsed


def _with_clitic_groups(parsed: Parsed, language: Language) -> Parsed:
    """Two clitics before a verb are pronouns, though a parser reads *se la* as *if the*.

    The first stays a conjunction if it opens a dependent clause, and the second is its object.
    """
    words, tag = parsed.words, pl.col("UPOS")
    pronouns = {
        form: reading.lemma
        for form, readings in language.function_words.items()
        for reading in readings
        if reading.upos == "PRON"
    }
    form = pl.col("FORM").str.to_lowercase().str.replace("’", "'", literal=True)
    whole = form.replace({short: full for short, full in pronouns.items() if short[-1] == "'"})
    is_dependent = pl.lit(words["DEPREL"].gather(parsed.heads)).is_in(_DEPENDENT_CLAUSES)
    is_dependent |= pl.lit(words["FEATS"].gather(parsed.heads)).str.contains("Mood=Sub")
    opens = (tag == "SCONJ") & (pl.col("DEPREL") == "mark") & (tag.shift(-1) == "PRON")
    first = (form + " " + whole.shift(-1)).is_in([*language.clitics]) & ~(opens & is_dependent)
    first = (first & tag.shift(-2).is_in(VERB_TAGS)).fill_null(False)
    mistaken = (first | first.shift(1, fill_value=False)) & (tag != "PRON")
    mended = {"LEMMA": form.replace(pronouns), "UPOS": pl.lit("PRON"), "XPOS": pl.lit("_")}
    mended["FEATS"] = pl.lit("Clitic=Yes|PronType=Prs")
    columns = {n: pl.when(mistaken).then(new).otherwise(n) for n, new in mended.items()}
    return replace(parsed, words=words.with_columns(**columns))


def _types_of(shards: Sequence[Shard]) -> Iterator[WordType]:
    for shard in shards:
        arrays = shard.arrays
        forms = [*map(key, shard.strings("forms").tolist())]
        for form, lemma, tag, features, uses in zip(
            arrays["type.forms"].tolist(),
            shard.lemmas.take(arrays["type.lemma"]),
            arrays["type.tag"].tolist(),
            shard.strings("features").take(arrays["type.features"]),
            arrays["type.count"].tolist(),
            strict=True,
        ):
            yield WordType(forms[form], lemma, UPOS[tag], features, True, False, False, uses)


def _full_verbs(parsed: Parsed, words: pl.DataFrame, language: Language) -> pl.Expr:
    """The tags, in which an auxiliary with an object and no other verb is a verb: *hat Angst*."""
    labels, dialect = words["DEPREL"], parsed.chunk[0].dialect
    relations = labels.replace({each: dialect.relation(each) or "" for each in labels.unique()})
    governs = np.zeros(words.height, bool)
    governs[parsed.heads[(relations == "obj").to_numpy()]] = True
    governs[parsed.heads[((relations == "xcomp") & (words["UPOS"] == "VERB")).to_numpy()]] = False
    is_full = pl.lit(pl.Series(governs)) & (pl.col("LEMMA") != language.copula)
    return pl.when(is_full & (pl.col("UPOS") == "AUX")).then(pl.lit("VERB")).otherwise("UPOS")


def _tag(dialect: Dialect, upos: str, xpos: str) -> str:
    return (dialect.tag(upos, xpos) or ("X",))[0]


class _Mender:
    def __init__(self, types: list[WordType], language: Language) -> None:
        self._types, self._language = types, language
        groups = sorted(
            language.clitics if language.clitic_hosts else (), key=lambda g: (-len(g), g)
        )
        self._groups = {group.replace(" ", ""): group.split() for group in groups}
        self._tails = tuple(self._groups)

    @cached_property
    def _lemmatiser(self) -> Lemmatiser:
        return Lemmatiser(self._types, self._language)

    @cached_property
    def _verb_features(self) -> dict[str, str]:
        """The commonest features of each verb form that has no clitic."""
        verbs = (each for each in self._types if each.upos in VERB_TAGS and " " not in each.lemma)
        return {each.form: each.features for each in sorted(verbs, key=lambda each: each.uses)}

    def contraction(self, given: Part, word: WordType, determiner: bool) -> list[Part]:
        """With no language file, the parser's lemma shows the two words: *de o* for *do*."""
        language = self._language
        if not language.name and word.upos == "ADP" and word.lemma.count(" ") == 1:
            first, second = word.lemma.split()
            if " " not in word.form and "PronType=Art" in word.features:
                article = Part(second, second, "DET", "_", given.FEATS, _ARTICLE)
                return [Part(first, first, "ADP", given.XPOS, "_"), article]
        apart = language.contractions.get(word.form, "").split()
        is_partitive = word.form in language.partitives and (determiner or word.upos == "DET")
        is_bare_noun = word.upos == "NOUN" and not word.determined and bool(language.clitic_hosts)
        is_small = word.upos in _SMALL_TAGS or " " in word.lemma or is_bare_noun
        if len(apart) != 2 or is_partitive or not is_small:
            return []
        preposition = self._function_word(apart[0], "ADP", "case" if determiner else None)
        following = self._function_word(apart[1], "DET", _ARTICLE)
        return [preposition, following] if preposition and following else []

    def mended(self, given: Part, word: WordType) -> list[Part]:
        if self._language.loose_trees and "Voice=Pass" in given.FEATS:  # only the tree can tell
            given = given._replace(
                FEATS=feature_text(feature_values(given.FEATS) | {"Voice": ""}) or "_"
            )
        if with_clitics := self._with_clitics(given, word):
            return with_clitics
        if word.upos in _SMALL_TAGS:
            elided = word.form.endswith("'") or word.upos == "PRON"
            listed = elided and self._function_word(word.form.lstrip("-"), word.upos)
            if listed and "Person=" in listed.FEATS and "Case=Nom" in listed.FEATS:
                given = given._replace(FEATS=listed.FEATS)  # a model of news has not met *tu*
            return [given._replace(LEMMA=listed.LEMMA) if listed else given]
        adverb = word.upos == "NOUN" and self._function_word(word.form, "ADV")
        if adverb and "Polarity=Neg" in adverb.FEATS and not word.determined:
            return [adverb._replace(FORM=given.FORM)]  # *ne sait point*
        lemma, upos = self._lemmatiser.repaired(word)
        if upos != word.upos:
            given = given._replace(UPOS=upos, XPOS="_", FEATS="_")
        if " " in word.form or lemma == word.lemma:
            return [given]
        capital = upos == "NOUN" and self._language.capital_nouns
        return [given._replace(LEMMA=lemma.capitalize() if capital else lemma)]

    def _function_word(self, form: str, upos: str, relation: str | None = None) -> Part | None:
        """With the features on which all its readings agree."""
        readings = [r for r in self._language.function_words.get(form, ()) if r.upos == upos]
        if not readings:
            return None
        shared = set.intersection(*({*feature_values(r.features).items()} for r in readings))
        return Part(form, readings[0].lemma, upos, "_", feature_text(dict(shared)) or "_", relation)

    def _with_clitics(self, given: Part, word: WordType) -> list[Part]:
        """A form that the dictionary has stays whole, unless the parser saw a clitic in it."""
        seen, is_name = " " in word.lemma, word.upos == "PROPN" and not given.FORM.islower()
        if not word.form.endswith(self._tails) or is_name:
            return []
        if not seen and self._lemmatiser.is_listed(word.form):
            return []
        for tail, clitics in self._groups.items():
            host = word.form.removesuffix(tail)
            if host != word.form and (verb := self._host(host, tail)):
                lemma, features = verb
                if not (seen or features or word.upos in VERB_TAGS):
                    continue  # against the parser's tag, only an infinitive is sure
                upos = word.upos if word.upos in VERB_TAGS else "VERB"
                features = features or self._verb_features.get(host, _without_clitic(given.FEATS))
                head = Part(given.FORM[: len(host)], lemma, upos, given.XPOS, features)
                return [head, *map(self._clitic, clitics)]
        return []

    def _host(self, host: str, tail: str) -> tuple[str, str] | None:
        """Its lemma, and its features if it is an infinitive."""
        known, plain = self._lemmatiser, unstressed(host)
        for short, endings in self._language.clitic_hosts.items():
            for ending in sorted(endings, key=len) if plain.endswith(short) else ():
                if known.is_verb(verb := plain.removesuffix(short) + ending):
                    return verb, "VerbForm=Inf"
        forms = (host, plain, host.removesuffix(tail[0]))  # *dammi* doubles the consonant
        lemma = next(filter(None, (known.listed_verb(form) for form in forms if form[1:])), None)
        return (lemma, "") if lemma else None

    def _clitic(self, form: str) -> Part:
        language = self._language
        part = self._function_word(form, "PRON") or Part(form, form, "PRON", "_", "_")
        features = feature_values(part.FEATS) | {"Clitic": "Yes", "PronType": "Prs"}
        is_reflexive = features.pop("Reflex", "") and "Person" not in features
        relation = "expl" if is_reflexive else "obj" if form in language.object_clitics else "iobj"
        return part._replace(FEATS=feature_text(features), relation=relation)


def _without_clitic(features: str) -> str:
    """The parser mixes the features of a verb and its clitics."""
    values = feature_values(features)
    kept = ("Mood", "Tense", "VerbForm")
    return feature_text({name: values.get(name, "") for name in kept}) or "_"


def _expanded(
    parsed: Parsed, words: pl.DataFrame, types: Array, parts: list[list[Part]], has_trees: bool
) -> Parsed:
    """Each token gives way to its type's parts. The first takes its place in the tree."""
    sizes = np.array([*map(len, parts)], np.int64)
    lengths = sizes[types]
    firsts = np.concatenate([[0], lengths.cumsum()])
    tokens = np.arange(len(types)).repeat(lengths)
    within = np.arange(len(tokens)) - firsts[tokens]
    table = pl.DataFrame(
        [part for each in parts for part in each],
        dict.fromkeys(Part._fields, pl.String),
        orient="row",
    )[(sizes.cumsum() - sizes)[types][tokens] + within]
    heads, relations = np.arange(len(tokens)), words["DEPREL"].gather(tokens)
    if has_trees:
        article = (table["relation"] == _ARTICLE).fill_null(False).to_numpy()
        nouns, label = _nouns_of_prepositions(parsed, words["DEPREL"])
        helping = words["DEPREL"].str.contains("^(aux|cop)").to_numpy()
        verbs = np.where(helping, parsed.heads, np.arange(len(types)))
        hosts = np.where(article, nouns[tokens], verbs[tokens])
        heads = firsts[np.where(within == 0, parsed.heads[tokens], hosts)]
        relations = table["relation"].replace(_ARTICLE, label).fill_null(relations)
    split = np.flatnonzero(lengths > 1)
    return replace(
        parsed,
        words=words[tokens].with_columns(*table.select(_COLUMNS), DEPREL=relations),
        rows=parsed.rows[tokens],
        starts=firsts[parsed.starts].astype(np.int32),
        heads=heads.astype(np.int32),
        ranges=words[split].select("FORM", "MISC", position=firsts[split], length=lengths[split]),
    )


def _nouns_of_prepositions(parsed: Parsed, labels: pl.Series) -> tuple[Array, str]:
    """Each word's noun if it is a preposition, and the scheme's label for an article."""
    rules = (rule for rule in parsed.chunk[0].dialect.promotions if rule.becomes == "case")
    if (rule := next(rules, None)) is None:
        return parsed.heads, _ARTICLE
    nouns, below = np.arange(len(labels)), np.flatnonzero(labels.is_in(rule.dependents).to_numpy())
    np.maximum.at(nouns, parsed.heads[below], below)
    return nouns, rule.dependents[0]
