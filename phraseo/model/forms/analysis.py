"""A typed form becomes an entry: words, then tags, then a tree, then a category."""

from dataclasses import replace

from phraseo.model.entry import PHRASAL, Component, Constraint, Entry
from phraseo.model.forms.attachment import attach
from phraseo.model.forms.content_words import tag_content_words
from phraseo.model.forms.function_words import starts_noun_phrase, tag_function_words
from phraseo.model.forms.phrases import attach_phrase, phrase_category
from phraseo.model.forms.verbs import tag_verbs
from phraseo.model.forms.vocabulary import OPEN, Vocabulary, ends_in
from phraseo.model.forms.weights import MAIN, WORD
from phraseo.model.forms.words import TypedWord, split_words
from phraseo.model.language import feature_text
from phraseo.model.patterns import VERB_ADJECTIVE, VERB_OBJECT, VERB_PARTICLE
from phraseo.model.text import key, some

WORD_LETTERS, MOSTLY_NOUN = 3, 0.85
_JOINING = (VERB_OBJECT, VERB_ADJECTIVE, VERB_PARTICLE)
_KEPT_FEATURES = ("Definite", "Polarity", "Poss", "PronType", "Reflex")


def analyse(form: str, vocabulary: Vocabulary, verbal: bool | None = None) -> Entry:
    """The entry for a form. `verbal` says whether it is a verb, if the source knows."""
    language = vocabulary.language
    words = tag_function_words(_rejoined(split_words(form, language), vocabulary), vocabulary)
    if verbal is None:
        verbal = _in_wordnet(form, words, vocabulary)
    verb = tag_verbs(words, vocabulary, verbal)
    tag_content_words(words, vocabulary)
    category = flat_reason = None
    listed = vocabulary.listed_as(key(form))
    if listed == "NOUN" and [word.upos for word in words] == ["ADP", "NOUN"]:
        words[0].upos, words[0].head, words[0].relation = "ADJ", 1, "amod"  # inside job
    if len(words) == 1 and (verb is None or not _is_separable(words[0].lemma, vocabulary)):
        flat_reason = "it is a single word"
    elif verb is not None:
        attach(words, verb, vocabulary)
        category = _verbal_category(words, vocabulary)
    elif _attach_adjectives(words):
        category = "adjective-noun"
    elif language.name or any(vocabulary.readings(word.key) for word in words):
        attach_phrase(words, vocabulary)
        category = phrase_category(words, listed, vocabulary)
    else:
        flat_reason = f"its words are unknown: import a corpus in '{language.code}'"
    negated = (
        verb is not None
        and category
        and any(
            word.features.get("Polarity") == "Neg" and words[word.head or 0].relation == "root"
            for word in words
        )
    )
    return Entry(
        " ".join(form.replace("_", " ").split()),
        language.code,
        tuple(_component(word, vocabulary, flat=not category) for word in words),
        category,
        constraints=(Constraint("polarity", "negative", "required"),) if negated else (),
        flat_reason=flat_reason,
        bare=category not in (None, *PHRASAL)
        and _is_bare(words)
        and _is_counted(words, vocabulary),
    )


def doubts(entry: Entry, vocabulary: Vocabulary) -> list[str]:
    """What an editor should check in an analysis."""
    typed = [part for part in entry.components if part.form and not part.slot]
    unknown = [
        f"'{part.form}'"
        for part in typed
        if part.form.replace("-", "").isalpha()
        and not any(map(vocabulary.is_known, (key(part.form), part.lemma)))
    ]
    found = [f"No corpus, wordnet or dictionary has {some(unknown)}."] if unknown else []
    for part in typed:
        share = max(vocabulary.share(word, "VERB") for word in (key(part.form), part.lemma))
        is_guess = part.relation == "root" and part.upos == "VERB" and not vocabulary.language.name
        if is_guess and share < MAIN.anywhere:
            found.append(f"That '{part.form}' is the verb is a guess.")
    return found


def _rejoined(words: list[TypedWord], vocabulary: Vocabulary) -> list[TypedWord]:
    """Join a separable verb that is typed in two words: *findet statt* becomes *stattfinden*."""
    language = vocabulary.language
    if language.separable_verbs and len(words) == 2 and words[1].key in language.particles:
        verb = vocabulary.lemma(words[0].key, "VERB")
        if verb != words[0].key and vocabulary.is_infinitive(verb):
            return split_words(words[1].key + verb, language)
    for whole, apart in language.joined_words.items():  # *zu Grunde* is *zugrunde*
        size = apart.count(" ") + 1
        for at in range(len(words)):
            if " ".join(word.key for word in words[at : at + size]) != apart:
                continue
            if at + size == len(words):  # with no verb, the words are matched as they are typed
                words[-1].alternatives += (whole,)
            else:
                form = " ".join(word.form for word in words[at : at + size] if word.form)
                words[at : at + size] = [replace(words[at], form=form, key=whole)]
    for word in words:
        if word.key in language.joined_words:
            word.upos, word.lemma = "ADV", word.key
    return [*words[:-1], *_cut_verb(words[-1], vocabulary)] if language.separable_verbs else words


def _cut_verb(word: TypedWord, vocabulary: Vocabulary) -> list[TypedWord]:
    """A verb that is mostly written apart is found as two words: *leidtun*, *kennenlernen*."""
    together = sum(reading.count for reading in vocabulary.readings(word.key))
    for size in range(WORD_LETTERS, len(word.key) - WORD_LETTERS + 1):
        first, verb = word.key[:size], word.key[size:]
        if word.form != word.key or first in vocabulary.language.particles:
            break
        apart = sum(vocabulary.pair_count(each, verb, first) for each in _JOINING)
        if 2 * apart > together or (
            all(vocabulary.is_infinitive(w) and vocabulary.is_conjugated(w) for w in (first, verb))
            and vocabulary.likeliest(first) == "VERB"
        ):
            return [replace(word, form=first, key=first), TypedWord(verb, verb)]
    return [word]


def _in_wordnet(form: str, words: list[TypedWord], vocabulary: Vocabulary) -> bool | None:
    """Whether the wordnet has the form as a verb, or None if that does not settle it.

    *Think tank* is listed as a noun. *Cut off* is listed as an adjective, but may be a verb too.
    """
    part = vocabulary.listed_as(key(form))
    is_open = len(words) < 2 or starts_noun_phrase(words[1]) or words[-1].upos == "ADP"
    return None if not part or (is_open and part != "VERB") else part == "VERB"


def _component(word: TypedWord, vocabulary: Vocabulary, flat: bool) -> Component:
    features = word.features
    if word.upos != "NOUN":
        features = {name: features.get(name, "") for name in _KEPT_FEATURES}
    others = (_alternative(other, word.upos, vocabulary) for other in word.alternatives)
    return Component(
        word.form,
        word.lemma,
        word.upos,
        None if flat else word.head,
        "dep" if flat else word.relation,
        feature_text(features),
        tuple(lemma for lemma in dict.fromkeys(others) if lemma != word.lemma),
        word.optional,
        word.slot,
    )


def _alternative(word: str, upos: str, vocabulary: Vocabulary) -> str:
    if upos in OPEN:
        return vocabulary.lemma(word, upos)
    return next((reading.lemma for reading in vocabulary.function_readings(word)), word)


def _is_separable(verb: str, vocabulary: Vocabulary) -> bool:
    language = vocabulary.language
    return language.separable_verbs and any(
        verb.startswith(prefix) and vocabulary.is_infinitive(verb.removeprefix(prefix))
        for prefix in language.particles
    )


def _attach_adjectives(words: list[TypedWord]) -> bool:
    """Make a tree of adjectives and one noun, with its article, if the form has nothing else."""
    free = [i for i, word in enumerate(words) if word.relation != "amod"]
    if len(free) == len(words):
        return False
    has_article = len(free) == 2 and words[0].features.get("PronType") == "Art"
    if len(free) != 1 + has_article or words[free[-1]].upos != "NOUN":
        return False
    words[free[-1]].relation, words[free[-1]].optional = "root", False
    if has_article:
        words[0].head, words[0].relation = free[-1], "det"
    return True


def _verbal_category(words: list[TypedWord], vocabulary: Vocabulary) -> str:
    fixed = [
        word
        for word in words
        if word.relation not in ("root", "case", "fixed") and not word.optional
        if not word.slot or word.possessive
    ]
    relations = {word.relation for word in fixed}
    if relations <= {"compound:prt"}:
        if any(word.relation == "case" and _governs_slot(word, words) for word in words):
            return "IAV"
        if not fixed and any(word.slot == "self" and word.relation != "obl" for word in words):
            return "IRV"
        verb = next(word.lemma for word in words if word.relation == "root")
        return "VPC.full" if fixed or _is_separable(verb, vocabulary) else "VID"
    if relations == {"xcomp"} and all(word.upos == "VERB" for word in words):
        return "MVC"
    return "LVC.full" if _is_light(words, fixed, vocabulary) else "VID"


def _governs_slot(preposition: TypedWord, words: list[TypedWord]) -> bool:
    return words[preposition.head or 0].slot not in (None, "self")


def _is_light(words: list[TypedWord], fixed: list[TypedWord], vocabulary: Vocabulary) -> bool:
    language = vocabulary.language
    verb = next(word for word in words if word.relation == "root")
    rest = [word for word in fixed if word.features.get("Definite") != "Ind"]
    if verb.lemma not in language.light_verbs or len(rest) != 1 or rest[0].relation != "obj":
        return False
    noun, endings = rest[0].lemma, language.action_noun_endings
    is_action = noun in language.action_nouns or ends_in(noun, endings, WORD.shortest_action_stem)
    is_verb = vocabulary.share(noun, "VERB") >= WORD.action_min_verb  # take a look, take care
    if verb.lemma in language.event_verbs and is_verb and vocabulary.lemma(noun, "VERB") == noun:
        is_action = True
    return rest[0].upos == "NOUN" and is_action


def _is_counted(words: list[TypedWord], vocabulary: Vocabulary) -> bool:
    """Whether its pair has its uses. It has not if the parser takes *semblant* for a verb."""
    if not vocabulary.language.genders:
        return True
    nouns = (word for word in words if word.upos == "NOUN")
    seen = [(each, word.lemma) for word in nouns for each in vocabulary.readings(word.key)]
    own = sum(each.count for each, lemma in seen if (each.upos, each.lemma) == ("NOUN", lemma))
    return own >= MOSTLY_NOUN * sum(each.count for each, _ in seen)


def _is_bare(words: list[TypedWord]) -> bool:
    tags = sorted(word.upos for word in words)
    if tags not in (["NOUN", "VERB"], ["ADP", "NOUN", "VERB"], ["ADJ", "NOUN"]):
        return False
    return all(
        word.key == word.lemma
        and word.relation in ("root", "obj", "obl", "case", "amod")
        and not (word.optional or word.alternatives)
        for word in words
    )
