"""Classes of words: VerbNet's, which extend Levin's, and the subtrees of a wordnet."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select

from phraseo.lexicon.wordnets import Wordnets
from phraseo.model.text import key
from phraseo.schema.wordnets import verb_classes


@dataclass(frozen=True)
class WordClass:
    name: str
    """`sound_emission-43.2`, or a synset id."""
    label: str
    source: str
    """`verbnet` or `wordnet`."""


class WordClasses(Wordnets):
    def _word_classes(
        self, lemmas: Iterable[str], upos: str, language: str
    ) -> dict[str, list[WordClass]]:
        """Each lemma's VerbNet classes, then its direct hypernyms, commonest sense first.

        A noun has the classes of the verb that is spelled like it: *groan*.
        """
        asked = list(dict.fromkeys(lemmas))
        classes = self._verb_classes(language)[1]
        found = {lemma: list(classes.get(lemma, ())) for lemma in asked}
        index = self._synset_index()
        owners, senses = index.senses(index.find_words(asked, language), upos)
        places, parents = index.related(index.synset[senses], ["hypernym"])
        labelled, members = index.members(parents, language)
        labels = dict(zip(labelled[::-1].tolist(), index.forms.take(members[::-1]), strict=True))
        for at, name in enumerate(index.ids.take(parents)):
            parent = WordClass(name, labels.get(at, name), "wordnet")
            if parent not in (own := found[asked[owners[places[at]]]]):
                own.append(parent)
        return {lemma: own for lemma, own in found.items() if own}

    def _class_members(self, name: str, upos: str, language: str) -> list[str]:
        """The single words of a VerbNet class, or those at or under a synset or a word's senses.

        A VerbNet class goes by its id, its number or its label: `sound_emission-43.2`, `43.2`,
        `sound emission`. Its members are verbs, whatever `upos` is.
        """
        members = self._verb_classes(language)[0].get(key(name))
        lemmas = members or self._lemmas_under(name, language, upos)
        return [lemma for lemma in lemmas if " " not in lemma]

    def _verb_classes(
        self, language: str
    ) -> tuple[dict[str, dict[str, None]], dict[str, dict[WordClass, None]]]:
        """The members under each name of a class or subclass, and the classes of each verb."""
        sources = tuple(source.id for source in self.sources("verbnet", language=language))

        def load() -> tuple[dict[str, dict[str, None]], dict[str, dict[WordClass, None]]]:
            members: dict[str, dict[str, None]] = {}
            classes: dict[str, dict[WordClass, None]] = {}
            columns = (verb_classes.c.name, verb_classes.c.subclass, verb_classes.c.lemma)
            query = select(*columns).where(verb_classes.c.source_id.in_(sources))
            with self.database.reading() as connection:
                for name, subclass, lemma in sorted(map(tuple, connection.execute(query))):
                    label, _, number = key(name).partition("-")
                    classes.setdefault(lemma, {})[WordClass(name, label, "verbnet")] = None
                    for alias in (key(name), key(subclass), label, number):
                        members.setdefault(alias, {})[lemma] = None
            return members, classes

        return self._remember(("verb classes", language), sources, load)
