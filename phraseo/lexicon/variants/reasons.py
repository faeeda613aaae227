"""A proposal's evidence in words."""

from phraseo.arrays import Array
from phraseo.lexicon.variants.candidates import Target, VariantProposal
from phraseo.lexicon.variants.entry_index import ALIKE
from phraseo.lexicon.variants.evidence import COLUMN
from phraseo.model.patterns import NOMINAL
from phraseo.model.scores import MATE

_REASONS = (
    ("mate", 1, "they share a synset"),
    ("defines", 1, "one is given as the meaning of the other"),
    ("named", 1, "the definition of one names the other"),
    ("definitions", ALIKE, "like definitions"),
    ("spelling", 0.3, "{words} are spelled alike"),
    ("same_words", 1, "the same words in another form"),
    ("same_content", 1, "only a function word differs"),
    ("spare_bound", 0.5, "the word only stresses the possessor"),
    ("spare_share", 0.5, "many of the lines have this word"),
    ("synonym", 0.15, "{words} are synonyms"),
    ("broader", 0.2, "{words} are close in the wordnet"),
    ("near", 0.3, "{words} are near words"),
    ("alternation", 0.5, "{words} alternate in other entries"),
    ("partner_neighbours", 0.15, "{words} are used alike with other words"),
    ("topics", 0.35, "like contexts"),
    ("neighbours", 0.25, "like subjects and complements"),
    ("in_frame", 0.25, "the corpus has few other words there"),
    ("association", 4, "its words go together"),
    ("patterns", 0.8, "the same determiner and number"),
    ("entry", 1, "it is an entry"),
)
"""A signal, the value from which it is worth saying, and its words; the most telling first."""
_SAID_BY = {"named": "defines", "broader": "synonym", "same_content": "same_words"}


def reasons(target: Target, proposal: VariantProposal, signals: Array) -> tuple[str, ...]:
    swaps, values = proposal.difference.swaps, signals.tolist()
    words = ", ".join(f"'{target.lemmas[place]}' and '{word}'" for place, word in swaps)
    held = {name: text for name, least, text in _REASONS if values[COLUMN[name]] >= least}
    if target.shape.relation not in NOMINAL:
        held.pop("patterns", None)
    said = [text for name, text in held.items() if _SAID_BY.get(name) not in held]
    first = next((text for text in said if "{" in text), None)
    return tuple(text.format(words=words if text == first else "they") for text in said)


def sources(target: Target, proposal: VariantProposal, signals: Array) -> tuple[str, ...]:
    """Where it is from, under the names that the published method uses too."""
    found = [MATE] * bool(signals[COLUMN["mate"]])
    for place, word in proposal.difference.swaps:
        known = target.stand_ins[place]
        tables = {known.source: known.near, "wordnet:synonym": known.synonyms}
        tables["wordnet:co-hyponym"] = {} if word in known.synonyms else known.sisters
        found += [name for name, table in tables.items() if word in table]
    found += ["entries"] * bool(proposal.listed or signals[COLUMN["alternation"]])
    return tuple(dict.fromkeys(found or ["corpus" if signals[COLUMN["pair_uses"]] else "entries"]))
