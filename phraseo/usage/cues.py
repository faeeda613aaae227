"""What the words of a passage show: its form, its neighbours and its context."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix

from phraseo.usage.uses import Passage

Cues = dict[str, float]
LONGEST_GAP = 4


def form_cues(passage: Passage) -> Cues:
    """How the use departs from the citation form, and the words that touch it."""
    return dict.fromkeys((*_departures(passage), *_neighbours(passage)), 1.0)


def context_cues(passage: Passage) -> Cues:
    """The other words, nearer ones weighing more, with their beginnings and endings."""
    cues: Cues = {}
    for position, weight in passage.context.items():
        word, lemma = passage.words[position], passage.lemmas[position]
        named = [f"word {word}", f"lemma {lemma}"]
        if len(lemma) > 4:
            named += [f"start {lemma[:4]}", f"end {lemma[-3:]}", f"end {word[-5:]}"]
        for name in named:
            cues[name] = max(weight, cues.get(name, 0))
    return cues


def class_cues(passage: Passage, classes: Mapping[str, Sequence[str]]) -> Cues:
    """The wordnet classes of the other words, from the narrowest to the widest."""
    cues: Cues = {}
    for position, weight in passage.context.items():
        for name in classes.get(passage.lemmas[position], ()):
            cues[name] = max(weight, cues.get(name, 0))
    return cues


def wording_cues(passage: Passage) -> Cues:
    """What the expression is made of, which it may share with others."""
    citation = passage.citation
    names = [f"part {word}" for word in citation]
    names += [f"part {passage.lemmas[i]}" for i in passage.marked]
    names += [f"opens {citation[0]}", f"opens {' '.join(citation[:2])}", f"closes {citation[-1]}"]
    return dict.fromkeys([*names, f"length {min(len(citation), 6)}"], 1.0)


def _departures(passage: Passage) -> Iterator[str]:
    marked, citation = passage.marked, passage.citation
    if not marked:
        return
    cited = [passage.cited(i) for i in marked]
    yield f"reordered {cited != sorted(cited)}"
    yield f"verbatim {passage.stretch == citation}"
    for position, number in zip(marked, cited, strict=True):
        word, part = passage.words[position], citation[number]
        role = "first" if number == 0 else "last" if number == len(citation) - 1 else "inner"
        if word != part:
            stem = len(commonprefix([word, part]))
            yield f"inflected {role}"
            yield f"inflected {role} {part[stem:][-2:]}>{word[stem:][-3:]}"
        if position and passage.text[passage.spans[position][0]].isupper():
            yield f"capital {role}"
    gaps = [passage.words[i] for i in range(marked[0], marked[-1]) if i not in marked]
    inserted = list((Counter(gaps) - Counter(citation)).elements())
    yield from (f"inserted over {size}" for size in (0, 1, 2, 4, 8) if len(inserted) > size)
    if len(inserted) <= LONGEST_GAP:
        yield from (f"inserted {word}" for word in inserted)
        yield from (f"inserted -{word[-2:]}" for word in inserted)
    present = {*passage.words[max(marked[0] - cited[0], 0) : marked[-1] + 2]}
    present |= {citation[number] for number in cited}
    for part in citation:
        if part not in present:
            yield from ("dropped", f"dropped {part}")
    if passage.repeats:
        yield "repeated"


def _neighbours(passage: Passage) -> Iterator[str]:
    if not passage.marked:
        return
    word = passage.word
    for side, edge, step in (("before", passage.marked[0], -1), ("after", passage.marked[-1], 1)):
        near, far = word(edge + step), word(edge + 2 * step)
        yield from (f"{side} {near}", f"{side} -{near[-2:]}", f"{side} {near} {far}")
        yield from (f"second {side} {far}", f"{side} size {min(len(near), 5) * near[0].isalpha()}")
    for position in passage.marked:
        yield f"pair {word(position - 1)} {word(position)}"
    yield f"pair {word(passage.marked[-1])} {word(passage.marked[-1] + 1)}"
