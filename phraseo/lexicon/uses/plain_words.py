"""What an expression's lines show, in sentences that need no knowledge of the measures."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from phraseo.corpus.facets import NONE, Facet
from phraseo.corpus.feature_bits import Feature, code
from phraseo.corpus.lines import written
from phraseo.corpus.observation import possessors
from phraseo.corpus.roles import NOUNS, TAG, Role, among
from phraseo.lexicon.uses.examples import Estimate
from phraseo.lexicon.uses.matching import SAMPLE, Found
from phraseo.measures.fixedness import MIN_USES
from phraseo.model import patterns
from phraseo.model.dimensions import DIMENSIONS
from phraseo.model.entry import Entry
from phraseo.model.scores import Score
from phraseo.model.shapes import is_two_word_verb, is_verbal, is_worded, shape_of
from phraseo.model.text import counted

FEW_USES = 20
NOTABLE = 0.4
"""From this share, it is worth saying that uses are negative, or have a certain preposition."""
SECOND_WORDING, LONGEST_WORDING = 0.15, 5
READ = 100
"""The usual words of a noun phrase are taken from so many lines."""
_HOW_OFTEN = ((1, "always"), (0.9, "nearly always"), (0.6, "usually"), (0.3, "often"))
_ONCE = "once"
"""What one or two lines show is not said, since they are often false matches."""
_WHOLLY = ("always", "nearly always", "never", "rarely")
_UNVARIED = ("always", "never", _ONCE)
_FREQUENCY = re.compile(r"^(nearly always|usually|often|sometimes|rarely( or never)?) ")
_SOMETIMES, _NEARLY_ALL = 0.07, 0.95
_UNTOLD = 2 / 3
"""With more weak verdicts than this, no number of literal lines is given."""
_PARSER_ERRORS = 0.03
"""So small a share of the lines may have a feature only because their parses are wrong."""
MIDDLE, MIDDLE_OF_FEW = 0.1, 0.2
"""A percentile this close to the median says nothing, the more so if it rests on few uses."""
_OVERALL = ("More varied than", "More fixed than")
_BY_WORDS = ("Its words are easier to replace than in", "Its words are harder to replace than in")


def how_it_varies(found: Found, unchecked: bool, trusted: Found | None = None) -> str:
    """As in: In these 14 uses: always “the beans”; rarely passive.

    If the lines are `unchecked`, what few of them show is left out. Those are often the literal
    ones, or belong to another expression. If only some lines are `trusted`, what holds for just a
    part of all the lines must hold for a part of those too.
    """
    left_out = (_ONCE, "sometimes", "rarely") if unchecked else (_ONCE,)
    if len(found) < MIN_USES:
        return ""
    said = [each for each in _observations(found) if not each.startswith(left_out)]
    if trusted is not None and not all(each.startswith(_WHOLLY) for each in said):
        seen = _observations(trusted) if len(trusted) >= MIN_USES else []
        partly = {_FREQUENCY.sub("", each) for each in seen if not each.startswith(_UNVARIED)}
        said = [s for s in said if s.startswith(_WHOLLY) or _FREQUENCY.sub("", s) in partly]
    return f"In these {len(found):,} uses: {'; '.join(said)}." if said else ""


def _observations(found: Found) -> list[str]:
    return [*_noun_wordings(found), *_constructions(found)]


def how_many_literal(estimate: Estimate, lines: int, others_labelled: bool) -> str:
    def amount(share: float) -> str:
        count = round(share * lines)
        if lines >= FEW_USES and share >= _NEARLY_ALL:
            return "nearly all"
        return f"about {rounded(count)}" if lines > SAMPLE and count else f"{count or 'none'}"

    rest = f"the other {lines:,}" if others_labelled else "them"
    literal, unclear = f"{amount(estimate.literal)} of {rest}", amount(estimate.unclear)
    if not estimate.informed:
        return "That includes any literal uses: there is no estimate of them for this language."
    if estimate.weak > _UNTOLD:
        which = "are literal" if estimate.concrete else "have the entry's meaning"
        return f"An automatic estimate cannot tell how many of {rest} {which}."
    if not estimate.concrete:
        return f"By an automatic estimate, {literal} may have another meaning." * (
            estimate.literal > 0
        )
    unsure = f", and is unsure of {unclear}" * (estimate.unclear > 0)
    return f"An automatic estimate takes {literal} as literal{unsure}."


def what_scores_mean(
    entry: Entry, score: Score, uses: int, literal: bool, steady: bool, unchecked: bool
) -> list[str]:
    """`uses` is what the scores rest on, and `literal` whether most of that may be literal.

    `steady` says that nearly all uses have one form, and `unchecked` that nothing tells which are
    literal. Literal uses vary freely, so they can hide that an idiom is fixed.
    """
    said, is_formula = [], is_worded(entry) and is_verbal(entry)
    by_words = shape_of(entry).borrowed  # its fixedness is lexical alone, if that is known
    if score.fixedness_percentile is not None and is_formula:
        said.append("It is a set formula, so only these words in this order are counted.")
    elif score.fixedness_percentile is not None and literal:
        said.append("Its fixedness cannot be told, because most of its uses are in doubt.")
    elif score.fixedness_percentile is not None:
        share = min(max(score.fixedness_percentile, 0.01), 0.99)
        kinds = _BY_WORDS if by_words and score.lexical_fixedness is not None else _OVERALL
        than = f"{kinds[share >= 0.5]} {max(share, 1 - share):.0%}"
        hint = " That is few, so take it as a hint." if uses < FEW_USES else ""
        ordinary = abs(share - 0.5) < (MIDDLE_OF_FEW if hint else MIDDLE)
        verdict = "About as fixed as" if ordinary else f"{than} of"
        if unchecked and share < 0.5 and not (ordinary or steady):
            said.append(
                "Its fixedness cannot be told. Its lines vary, but some may be literal or belong "
                "to another expression. Label those to leave them out."
            )
        elif is_two_word_verb(entry) and share < 0.5 and not ordinary:
            said.append(
                f"No more fixed than ordinary verbs of its kind, in {counted(uses, 'use')}."
            )
        elif steady and share < 0.5 and not (ordinary or by_words):
            said.append(
                "Its wording hardly varies, but the measures of fixedness do not stand out."
            )
        else:
            said.append(f"{verdict} similar word combinations, in {counted(uses, 'use')}.{hint}")
    if score.pmi is not None and uses >= MIN_USES:
        how = f"meet {rounded(2**score.pmi)} times more often than they would by chance"
        how = how if score.pmi >= 1 else "are much used with other words too"
        said.append(f"Its words {how} (PMI {round(score.pmi, 1) + 0}).")
    return said


def rounded(value: float) -> str:
    return f"{float(f'{value:.2g}'):,g}" if value < 1e6 else f"{value:,.0f}"


def _how_often(share: float, found: Found) -> str:
    if (lines := round(share * len(found))) == 1 or (lines == 2 and _SOMETIMES <= share < 1 / 2):
        return _ONCE
    if 0 < share < _PARSER_ERRORS:
        return "rarely or never"
    below = "sometimes" if share >= _SOMETIMES else "rarely" if share else "never"
    return next((word for least, word in _HOW_OFTEN if share >= least), below)


def _noun_wordings(found: Found) -> Iterator[str]:
    """Its noun with each common kind of determiner, as the shortest line of that kind has it."""
    facets, template = found.facets, found.facets.template
    if facets.noun is None or found.narrow or is_worded(found.entry):
        return
    if (typed := template.nodes[template.noun].determiner if template else 0) < 0:
        return
    nouns = sum(int(among(part.shard.tags(part.noun), NOUNS).sum()) for part in found.parts)
    if 2 * nouns < len(found):  # the typed tree took a verb for a noun, as in *bring to bear*
        return
    kinds: dict[tuple[str, int], Counter[tuple[int, str]]] = {}
    for part in found.parts:
        uses, family = part.uses, part.uses.of_noun
        opening = family.first(family.being(Role.DETERMINER, Role.NUMBER) | possessors(family))
        own = np.where(part.shard.heads(part.words) == part.noun[:, None], part.words, -1)
        own[np.isin(part.shard.roles(own), (Role.CASE, Role.COPULA))] = -1
        before = np.column_stack([opening, own])
        starts = np.minimum(np.where(before < 0, part.shard.size, before).min(axis=1), part.noun)
        fused = np.isin(starts - 1, part.shard.arrays["range.position"])  # *im*, not *dem*
        starts[family.first(possessors(family)) > part.noun] = -1  # its text would lack the word
        # A parser may hang the typed article from another word.
        determiners = np.where(part.like & (uses.determiner == 0), typed, uses.determiner)
        starts -= (determiners != uses.determiner) & (part.shard.tags(starts - 1) == TAG["DET"])
        columns = (determiners, uses.number, starts, fused, part.noun)
        for determiner, number, start, extra, noun in np.column_stack(columns).tolist():
            kind = DIMENSIONS["determiner"].values[determiner]
            wordings = kinds.setdefault((kind, number * (kind != "possessive")), Counter())
            lacking, start = (
                start < 0 or (kind != "none" and start == noun),
                noun if start < 0 else start,
            )
            text = (
                written(part.shard, start - extra, noun + 1)[0] if wordings.total() < READ else ""
            )
            wordings[noun - start + 99 * (lacking or not text), text] += 1
    shown: Counter[tuple[str, int, str]] = Counter()  # a wrong number must not split a wording
    for (kind, _), wordings in kinds.items():
        if len({text.lower().split()[-1] for _, text in wordings if text}) > 1:
            kind += " forms" * (kind in ("definite", "indefinite"))  # as *Weg* and *Wege*
        shown[kind, *min(wordings, key=lambda each: (each[0], -wordings[each]))] += wordings.total()
    for place, ((kind, length, text), count) in enumerate(shown.most_common(2)):
        share = count / len(found)
        if (not place or share >= SECOND_WORDING) and length < LONGEST_WORDING:
            yield f"{_how_often(share, found)} {_KINDS.get(kind, '{}').format(f'“{text}”')}"


_KINDS = {
    "definite forms": "with the definite article, as in {}",
    "indefinite forms": "with the indefinite article, as in {}",
    "none": "{} with no article",
    "possessive": "with a possessor, as in {}",
    "demonstrative": "with a demonstrative, as in {}",
    "other": "with another determiner, as in {}",
}


def _constructions(found: Found) -> Iterator[str]:
    facets = found.facets
    applying = {facet.name for facet in facets.dimensions()}

    def share(name: str, value: str) -> float:
        if name not in applying:
            return 0
        codes = [facets.codes(part, Facet(name)) for part in found.parts]
        return float((np.concatenate(codes) == code(name, value)).mean())

    has_object = facets.shape.relation == patterns.VERB_OBJECT
    passive, modified = share("voice", "passive"), share("adjective", "yes")
    if passive >= _SOMETIMES or (has_object and "voice" in applying):
        yield f"{_how_often(passive, found)} passive"
    if found.entry.category == "AdvID" and found.entry.components[0].relation != "case":
        modified = 0  # what stands before *time after time* belongs to another word
    if modified >= _SOMETIMES or ("adjective" in applying and not is_worded(found.entry)):
        yield f"{_how_often(modified, found)} with {_an_adjective(found)}"
    if (split := share("particle", "split")) and facets.shape.relation == patterns.VERB_PARTICLE:
        yield f"{_how_often(split, found)} with words between verb and particle"
    own = (part.shard.feature_bits(part.words[0]) & Feature.NEGATIVE for part in found.parts[:1])
    if (negative := share("polarity", "negative")) >= NOTABLE and not np.any([*own]):
        yield f"{_how_often(negative, found)} negative"
    rows = (row for part in found.parts for row in facets.values(part, Facet("prepositions")))
    following = Counter(value for row in rows for value in row if value != NONE)
    for word, count in following.most_common(1):
        if count >= NOTABLE * len(found):
            yield f"{_how_often(count / len(found), found)} followed by “{word}”"


def _an_adjective(found: Found) -> str:
    own = any(part.relation == "amod" for part in found.entry.components)
    rows = (row for part in found.parts for row in found.facets.values(part, Facet("adjectives")))
    used = Counter(value for row in rows for value in row if value != NONE)
    for word, count in used.most_common(1):
        if count > max(used.total() / 2, 2):
            return f"a word like “{word}”"
    return "another adjective" if own else "an adjective"
