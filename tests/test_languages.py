"""Languages other than English: typed forms, a parser's output, and treebanks' habits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from treebank import conllu, write

from phraseo import InputError, Selection
from phraseo.corpus.building import build_shard
from phraseo.corpus.chunks import conllu_pieces
from phraseo.corpus.conllu import parse
from phraseo.corpus.lines import written
from phraseo.corpus.repair import repaired
from phraseo.lexicon.scores.discovery import DOUBTFUL
from phraseo.model.language import language

THIRD, FIRST = (f"Number=Sing|Person={person}|VerbForm=Fin" for person in (3, 1))
ARTICLE = "Definite=Def|PronType=Art"


def texts(lexicon, form, **selection):
    return [line.text for line in lexicon.find(form, Selection(**selection))]


def outline(entry):
    return " ".join(f"{p.lemma or f'<{p.slot}>'}/{p.relation}" for p in entry.components)


def parsed_by_spacy(folder, sentences, name="parsed"):
    """A `+` in a lemma stands for the space that spaCy writes."""
    file = folder / f"{name}.conllu"
    file.write_text(conllu(sentences).replace("+", " ").replace("\troot\t", "\tROOT\t"), "utf-8")
    return file


@pytest.mark.parametrize(
    ("code", "form", "tree"),
    [
        ("en", "drive s.o. up the wall", "drive/root <person>/obj up/case the/det wall/obl"),
        ("en", "keep X in mind", "keep/root <any>/obj in/case mind/obl"),
        ("en", "lose [pron] temper", "lose/root <self>/nmod:poss temper/obj"),
        ("en", "have the X factor", "have/root the/det x/compound factor/obj"),
        ("de", "Wert legen auf", "wert/obj legen/root auf/case <any>/obl"),
        ("de", "j-m die Hände waschen", "<person>/iobj der/det hand/obj waschen/root"),
        ("de", "sich (Dat.) Mühe geben", "<self>/iobj mühe/obj geben/root"),
        ("de", "schuld sein an", "schuld/xcomp sein/root an/case <any>/obl"),
        ("de", "jdm/einer Sache Halt gebieten", "<any>/iobj halt/obj gebieten/root"),
        ("fr", "jeter un coup d'œil", "jeter/root un/det coup/obj de/case œil/nmod"),
        ("de", "es gibt", "es/expl geben/root"),
        ("fr", "tenir tête à qn", "tenir/root tête/obj à/case <person>/obl"),
        ("fr", "prendre part à quelque chose", "prendre/root part/obj à/case <thing>/obl"),
        ("fr", "mettre au monde", "mettre/root à/case le/det monde/obl"),
        ("fr", "s'en tirer", "<self>/expl en/expl tirer/root"),
        ("fr", "faire du bruit", "faire/root du/det bruit/obj"),
        ("fr", "se mettre en colère", "<self>/expl mettre/root en/case colère/obl"),
        ("fr", "ne pas faire un pas", "ne/advmod pas/advmod faire/root un/det pas/obj"),
        ("es", "acordarse de algo", "acordar/root <self>/expl de/case <thing>/obl"),
        ("es", "arreglárselas", "arreglar/root <self>/expl las/obj"),
        ("es", "ir al grano", "ir/root a/case el/det grano/obl"),
        ("it", "volerci tempo", "volere/root ci/expl tempo/obj"),
        ("it", "me la cavo", "<self>/expl la/obj cavare/root"),
    ],
)
def test_dictionaries_notation_gives_the_tree(make_lexicon, tmp_path, code, form, tree):
    lexicon = make_lexicon(code)
    if code == "it":
        lexicon.import_corpus(write(tmp_path, [f"cavo/cavare/VERB/0/root/{FIRST}"]))
    assert outline(lexicon.analyse(form)) == tree


def test_a_list_has_whole_variants_and_optional_letters(lexicon, tmp_path):
    file = tmp_path / "list.txt"
    file.write_text("hit the sack / hit the hay\nkeep / lose one's cool\ndo a favo(u)r\n")
    lexicon.import_entries(file)
    assert len(list(lexicon.entries())) == 4
    (link,) = lexicon.entry("hit the hay").links
    assert (link.kind, link.target) == ("variant", lexicon.entry("hit the sack").id)
    assert lexicon.entry("do a favour") == lexicon.entry("do a favor")


@pytest.mark.parametrize(
    ("heading", "code"), [("Italian translation", "it"), ("Translation nl", "nl")]
)
def test_a_heading_gives_translations_their_language(lexicon, tmp_path, heading, code):
    file = tmp_path / "list.csv"
    file.write_text(
        f"Idiom,Meaning,{heading}\ngive in,To yield.,cedere\ngo on,To last.,fr: durer\n"
    )
    lexicon.import_entries(file)
    codes = [entry.senses[0].translations[0].language for entry in lexicon.entries()]
    assert codes == [code, "fr"]


def test_a_finite_form_with_clitics_finds_its_entry(make_lexicon):
    lexicon = make_lexicon("it")
    entry = lexicon.add("andarsene")
    assert lexicon.entry("me ne vado").id == lexicon.entry("se ne andò").id == entry.id


ITALIAN = [
    "Vuole/volere/AUX/2/aux darsi/dare+si/VERB/0/root/VerbForm=Inf pace//NOUN/2/obj/Number=Sing",
    f"Mi//PRON/2/iobj diedi/diedire/VERB/0/root/{FIRST} pace//NOUN/2/obj/Number=Sing",
    f"Si//PRON/2/expl diede/diede/VERB/0/root/{THIRD} pace//NOUN/2/obj/Number=Sing",
    f"Mi//PRON/2/iobj dava/dare/VERB/0/root/{THIRD} pace//NOUN/2/obj/Number=Sing",
    f"Perde/perderre/VERB/0/root/{THIRD} tempo//NOUN/1/obj/Number=Sing "
    f"alla/a+il/ADP/4/case/{ARTICLE} porta/porto/NOUN/1/obl/Number=Sing",
    "Andandosene/andandosene/VERB/2/advcl/VerbForm=Ger rise/ridere/VERB/0/root",
    "Perdemmo/Perdemmo/PROPN/0/root terreno//NOUN/1/obj",
    "Vuole/volere/AUX/2/aux dargli/darge+li/VERB/0/root/VerbForm=Inf retta//NOUN/2/obj/Number=Sing",
]


def test_a_parsers_lemmas_and_tokens_are_repaired(make_lexicon, tmp_path):
    lexicon = make_lexicon("it")
    report = lexicon.import_corpus(parsed_by_spacy(tmp_path, ITALIAN))
    assert {"Labels read as: spacy.", "Contractions and clitics split: 4."} <= {*report.notes}
    assert texts(lexicon, "darsi pace") == ["Vuole darsi pace", "Mi diedi pace", "Si diede pace"]
    assert texts(lexicon, "perdere tempo alla porta") == ["Perde tempo alla porta"]
    assert texts(lexicon, "perdere + terreno") == ["Perdemmo terreno"]
    assert texts(lexicon, "andarsene") == ["Andandosene rise"]
    assert texts(lexicon, "dare retta a qualcuno") == ["Vuole dargli retta"]
    assert lexicon.count_pattern('pattern { W [lemma="porto"|"perderre"] }') == 0


def test_a_treebank_keeps_its_lemmas(make_lexicon, tmp_path):
    lexicon = make_lexicon("it")
    report = lexicon.import_corpus(write(tmp_path, ITALIAN))
    assert report.notes == ["Labels read as: ud."]
    assert lexicon.count_pattern('pattern { W [key="porto"|"perderre"] }') == 2


def test_tagging_a_parsers_output_marks_the_files_own_tokens(make_lexicon, tmp_path):
    lexicon = make_lexicon("it")
    for form in ("darsi pace", "perdere tempo alla porta"):
        lexicon.add(form, status="approved", definition="Idiomatic.")
    tagged = [*lexicon.tag(parsed_by_spacy(tmp_path, [ITALIAN[0], ITALIAN[4]]))]
    assert [each.words for each in tagged] == [(2, 3), (1, 2, 3, 4)]


@given(st.lists(st.sampled_from(ITALIAN), min_size=1, max_size=6), st.booleans())
def test_repair_keeps_the_text_and_the_trees(tmp_path_factory, sentences, twice):
    file = parsed_by_spacy(tmp_path_factory.mktemp("repair"), [*sentences, ITALIAN[1]])
    rules, raw = language("it"), parse([*conllu_pieces(file)])
    mended = repaired(repaired(raw, rules) if twice else raw, rules)
    before, after = (build_shard(each, rules) for each in (raw, mended))
    for number in range(len(sentences)):
        old, new = (shard.starts[number : number + 2].tolist() for shard in (before, after))
        assert written(after, *new)[0] == written(before, *old)[0]
        heads = mended.heads[slice(*new)].tolist()
        assert all(new[0] <= head < new[1] for head in heads)
        assert sum(head == at for at, head in enumerate(heads, new[0])) == 1


def test_german_gets_modern_lemmas_and_the_articles_of_contractions(make_lexicon, tmp_path):
    lexicon = make_lexicon("de")
    sentence = (
        "Er//PRON/2/sb that/thaen/VERB/0/root/VerbForm=Fin es//PRON/2/oa zur/zu/ADP/2/mo "
        "Noth/Noth/NOUN/4/nk/Case=Dat|Number=Sing"
    )
    full_verb = "Er//PRON/2/sb hat/haben/AUX/0/root Angst/Angst/NOUN/2/oa"
    lexicon.import_corpus(parsed_by_spacy(tmp_path, [sentence, full_verb]))
    assert lexicon.score("haben + Angst")[0].frequency == 1
    assert texts(lexicon, "etw. zur Not tun", level="canonical") == ["Er that es zur Noth"]


def test_a_german_verb_has_one_lemma_in_all_spellings(make_lexicon, tmp_path):
    lexicon = make_lexicon("de")
    forms = ("goss/giessen", "goß/goßen", "gießt/gießen", "giesst/giessen")
    sentences = [f"Er//PRON/2/sb {form}/VERB/0/root Wein/Wein/NOUN/2/oa" for form in forms]
    lexicon.import_corpus(parsed_by_spacy(tmp_path, sentences))
    assert len(texts(lexicon, "Wein gießen", level="tree")) == 4


def test_a_sense_sets_a_wording_apart_and_no_line_is_called_literal(make_lexicon, tmp_path):
    def pulling(article, noun, number):
        kind = "Ind" if number == "Sing" else "Def"
        return (
            f"Tira/tirare/VERB/0/root/{THIRD} {article}/DET/3/det/PronType=Art|"
            f"Definite={kind} {noun}/filo/NOUN/1/obj/Number={number}"
        )

    lexicon = make_lexicon("it")
    sentences = [pulling("un/uno", "filo", "Sing")] * 5 + [pulling("i/il", "fili", "Plur")] * 4
    lexicon.import_corpus(write(tmp_path, sentences))
    assert lexicon.count(lexicon.add("tirare un filo")) == 9
    article = lexicon.show(lexicon.edit("tirare un filo", definition="Indagare."))
    assert (article.score.frequency, article.other_wordings, article.literal) == (5, 4, None)
    assert "includes any literal uses" in article.uses

    lexicon.import_corpus(write(tmp_path, sentences[-1:] * 3, "more", "m"))
    lexicon.remove("tirare un filo")
    assert lexicon.count(lexicon.add("tirare un filo")) == 5


def test_a_preposition_that_opens_the_clause_is_not_the_slots(make_lexicon, tmp_path):
    lexicon = make_lexicon("fr")
    sentence = (
        "Tâche/tâcher/VERB/0/root de//ADP/3/mark prendre//VERB/1/xcomp/VerbForm=Inf "
        "soin//NOUN/3/obj/Number=Sing"
    )
    lexicon.import_corpus(write(tmp_path, [sentence, f"{sentence} de//ADP/6/case lui//PRON/3/obl"]))
    assert texts(lexicon, "prendre soin de qn") == ["Tâche de prendre soin de lui"]


def test_a_late_subject_is_no_object(make_lexicon, tmp_path):
    lexicon = make_lexicon("fr")
    said = f"dit/dire/VERB/0/root/{THIRD} le//DET/3/det/{ARTICLE} mot//NOUN/1/obj/Number=Sing"
    lexicon.import_corpus(parsed_by_spacy(tmp_path, [said, f"{said} il//PRON/1/nsubj"]))
    assert texts(lexicon, "dire le mot", level="tree") == ["dit le mot il"]


def varied(sentence):
    return [f"{sentence} {word}//INTJ/1/discourse" for word in ["ah", "oh", "eh", "ih", "uh", "hm"]]


@pytest.mark.parametrize(
    ("code", "sentence", "cited"),
    [
        (
            "it",
            "Se/si/PRON/3/expl ne//PRON/3/iobj andò/andare/VERB/0/root/" + THIRD,
            "andarsene",
        ),
        (
            "it",
            f"Non//ADV/3/advmod mi//PRON/3/iobj do/dare/VERB/0/root/{FIRST} pace//NOUN/3/obj",
            "non darsi pace",
        ),
        (
            "it",
            f"Diede/dare/VERB/0/root sfogo//NOUN/1/obj all'/a+il/ADP/4/case/{ARTICLE} "
            "X/{}/NOUN/1/obl",
            "dare sfogo a",
        ),
        (
            "fr",
            f"Je//PRON/4/nsubj/Person=1 m'/me/PRON/4/expl en//PRON/4/iobj "
            f"vais/aller/VERB/0/root/{FIRST}",
            "s'en aller",
        ),
        (
            "fr",
            f"Je//PRON/3/nsubj/Person=1 me//PRON/3/obj arrache/arracher/VERB/0/root/{FIRST} "
            f"les/le/DET/5/det/{ARTICLE} cheveux/cheveu/NOUN/3/obj/Number=Plur",
            "s'arracher les cheveux",
        ),
        (
            "fr",
            "Je//PRON/2/nsubj perds/perdre/VERB/0/root ma/mon/DET/4/det/Poss=Yes "
            "peine//NOUN/2/obj/Gender=Fem|Number=Sing",
            "perdre sa peine",
        ),
    ],
)
def test_candidates_are_cited_as_in_a_dictionary(make_lexicon, tmp_path, code, sentence, cited):
    lexicon, nouns = make_lexicon(code), ["ira", "odio", "ansia", "animo", "invidia", "orgoglio"]
    sentences = [
        each.replace("X/{}", f"{noun}/") for each, noun in zip(varied(sentence), nouns, strict=True)
    ]
    lexicon.import_corpus(parsed_by_spacy(tmp_path, sentences), dialect="spacy")
    assert cited in [each.expression for each in lexicon.discover()]


def test_a_pronoun_stands_for_a_preposition_and_its_slot(make_lexicon, tmp_path):
    lexicon = make_lexicon("fr")
    sentences = [
        "Il//PRON/3/nsubj en//PRON/3/iobj tient/tenir/VERB/0/root compte//NOUN/3/obj",
        "Il//PRON/2/nsubj tient/tenir/VERB/0/root compte//NOUN/2/obj en//ADP/5/case an//NOUN/2/obl",
    ]
    lexicon.import_corpus(write(tmp_path, sentences))
    assert texts(lexicon, "tenir compte de qc") == ["Il en tient compte"]


def test_the_typed_wording_counts_under_a_parsers_wrong_tree(make_lexicon, tmp_path):
    lexicon = make_lexicon("de")
    sentences = [
        *["Er//PRON/2/nsubj hat/haben/VERB/0/root Lust//NOUN/2/obj"] * 6,
        "Ich//PRON/2/obj habe/haben/VERB/0/root Lust//NOUN/2/nsubj",
        "Die/der/DET/2/det Lust//NOUN/4/nsubj hat/haben/AUX/4/aux geendet/enden/VERB/0/root",
        "Das//PRON/2/nsubj tut/tun/VERB/0/root weh//ADV/2/compound:prt",
    ]
    lexicon.import_corpus(write(tmp_path, sentences))
    assert [lexicon.count(lexicon.add(form)) for form in ("Lust haben", "weh tun")] == [7, 1]


def test_a_reflexive_after_a_preposition_is_a_word_of_the_expression(make_lexicon, tmp_path):
    lexicon = make_lexicon("de")
    start = "Das//PRON/2/nsubj bringt/bringen/VERB/0/root Ärger//NOUN/2/obj mit//ADP/5/case"
    ends = ["sich//PRON/2/obl/Reflex=Yes", "Geld//NOUN/2/obl"]
    lexicon.import_corpus(write(tmp_path, [f"{start} {end}" for end in ends]))
    assert texts(lexicon, "etw. mit sich bringen") == ["Das bringt Ärger mit sich"]


def test_a_language_with_no_file_learns_from_its_corpus(make_lexicon, tmp_path):
    polish = make_lexicon("pl")
    sentence = "To//PRON/2/nsubj miało/mieć/VERB/0/root tu//ADV/2/advmod miejsce//NOUN/2/iobj"
    polish.import_corpus(write(tmp_path, [sentence]))
    assert texts(polish, polish.add("mieć miejsce")) == ["To miało tu miejsce"]
    assert polish.analyse("mieć coś").components[1].slot == "thing"

    portuguese, file = make_lexicon("pt"), tmp_path / "pt.conllu"
    rows = conllu(
        [
            "Deu/dar/VERB/0/root se//PRON/1/expl/Reflex=Yes a//ADP/5/case "
            f"o//DET/5/det/{ARTICLE} luxo//NOUN/1/obl"
        ]
    )
    for first, span, token in (("1\tDeu", "1-2", "Deu-se"), ("3\ta", "3-4", "ao")):
        rows = rows.replace(first, "\t".join([span, token, *"_" * 8]) + f"\n{first}")
    file.write_text(rows, "utf-8")
    portuguese.import_corpus(file)
    entry = portuguese.add("dar-se ao luxo")
    assert outline(entry).split()[2:] == ["a/case", "o/det", "luxo/obl"]
    assert texts(portuguese, entry) == ["Deu-se ao luxo"]


def test_add_names_unknown_words_and_guessed_trees(cli, make_lexicon, tmp_path):
    assert "'beenz'" in cli("add", "spill the beenz").err
    assert cli("add", "spill the beans").err == ""
    polish = make_lexicon("pl")
    polish.import_corpus(write(tmp_path, ["mieć//VERB/0/root", "miejsce//NOUN/0/root"]))
    assert "No line of a corpus has this tree" in cli("add", "mieć miejsce", on=polish.folder).err


@pytest.mark.parametrize(
    ("code", "form", "sentences"),
    [
        (
            "nl",
            "hulp aanbieden",
            [
                "biedt/aan_bieden/VERB/0/root hulp//NOUN/1/obj aan//ADP/1/compound:prt",
                "hulp//NOUN/2/obj aanbiedt/aan_bieden/VERB/0/root",
            ],
        ),
        (
            "tr",
            "Israr etmek",
            [
                "Israr/Israr/NOUN/0/root yine//ADV/1/advmod etti/et/VERB/1/compound:lvc",
                "ısrar//NOUN/0/root ediyor/et/VERB/1/compound",
            ],
        ),
        ("tr", "İlan et", ["İlan/ilan/NOUN/2/obj etti/et/VERB/0/root"]),
        (
            "bg",
            "надявам се",
            ["Надявам/надявам-(се)/VERB/0/root се//PRON/1/expl/Reflex=Yes"],
        ),
    ],
)
def test_treebanks_habits_do_not_hide_lines(make_lexicon, tmp_path, code, form, sentences):
    lexicon = make_lexicon(code)
    lexicon.import_corpus(write(tmp_path, sentences))
    assert lexicon.count(form) == lexicon.score(form)[0].pair_frequency == len(sentences)


def vertical(folder, sentences):
    file = folder / "corpus.vert"
    blocks = (
        "<s>\n" + "\n".join(each.split()).replace("/", "\t") + "\n</s>\n" for each in sentences
    )
    file.write_text("".join(blocks), "utf-8")
    return file


def test_unparsed_german_finds_objects_and_particles(make_lexicon, tmp_path):
    sentences = [
        "Er/PPER/er will/VMFIN/wollen Mut/NN/Mut fassen/VVINF/fassen ./$./.",
        "Dann/ADV/dann fasste/VVFIN/fassen sie/PPER/sie endlich/ADV/endlich Mut/NN/Mut ./$./.",
        "weil/KOUS/weil sie/PPER/sie Mut/NN/Mut im/APPRART/in Wald/NN/Wald fasste/VVFIN/fassen",
        "Sie/PPER/sie hat/VAFIN/haben Mut/NN/Mut ,/$,/, er/PPER/er fasst/VVFIN/fassen es/PPER/es",
        "Er/PPER/er hält/VVFIN/halten den/ART/der Atem/NN/Atem an/PTKVZ/an ./$./.",
    ]
    lexicon = make_lexicon("de")
    lexicon.import_corpus(vertical(tmp_path, sentences), columns="word,tag,lemma")
    assert (lexicon.count("Mut fassen"), lexicon.count("den Atem anhalten")) == (3, 1)


@pytest.mark.parametrize(
    ("code", "dialect", "form", "sentence"),
    [
        (
            "de",
            "rftagger-de",
            "eine Rede halten",
            "Er/PRO.Pers.Subst.3.Nom.Sg.Masc/er-p hielt/VFIN.Full.3.Sg.Past.Ind/halten-v "
            "eine/ART.Indef.Acc.Sg.Fem/eine-x Rede/N.Reg.Acc.Sg.Fem/Rede-n",
        ),
        (
            "it",
            "treetagger-it",
            "darsi alla fuga",
            "Si/CLI/si-p diede/VER:fin/dare-v alla/ARTPRE/al-i fuga/NOUN/fuga-n ./SENT/.-x",
        ),
        (
            "fr",
            "treetagger-fr",
            "mettre au monde",
            "Elle/PRO:PER/elle-p mit/VER:simp/mettre-v au/PRP:det/au-i monde/NOM/monde-n",
        ),
        (
            "es",
            "freeling",
            "tomar medidas",
            "Toma/VMIP3S0/tomar-v medidas/NCFP000/medida-n duras/AQ0FP00/duro-j ./Fp/.-x",
        ),
        ("es", None, "meter la pata", "Mete/qq1/meter-v la/qq2/el-x pata/qq3/pata-n ./qq4/.-x"),
    ],
)
def test_sketch_engines_files_import(make_lexicon, tmp_path, code, dialect, form, sentence):
    lexicon = make_lexicon(code)
    report = lexicon.import_corpus(vertical(tmp_path, [sentence]))
    assert dialect is None or f"Labels read as: {dialect}." in report.notes
    assert lexicon.count(form) == 1


def test_a_table_gives_documents_their_metadata(make_lexicon, tmp_path):
    lexicon, folder = make_lexicon("it"), tmp_path / "novels"
    folder.mkdir()
    for name, sentence in zip(("one", "two", "three"), ITALIAN, strict=False):
        parsed_by_spacy(folder, [sentence], name)
    table = folder / "documents.csv"
    table.write_text("File;Author;Year\nother.txt;Verga;1881\n")
    with pytest.raises(InputError, match="no row names one of the files"):
        lexicon.import_corpus(folder)
    table.write_text("File;Author;Year\none.txt;Verga;1881\ntwo;Deledda;1913\n")
    report = lexicon.import_corpus(folder)
    assert "It has no row for three.conllu." in report.notes
    assert texts(lexicon, "darsi pace", document=["author=Deledda"]) == ["Mi diedi pace"]
    assert lexicon.import_corpus(folder).unchanged


def test_a_learned_file_with_unknown_tags_is_counted_once_they_are_mapped(cli, lexicon, tmp_path):
    file, table = tmp_path / "own.cupt", tmp_path / "own.toml"
    rows = [
        "1\ttake\ttake\tQV\t_\t_\t0\troot\t_\t_\t1:VID",
        "2\tplace\tplace\tQN\t_\t_\t1\tobj\t_\t_\t1",
    ]
    file.write_text("\n".join(rows) + "\n\n")
    table.write_text('[tags]\nQV = "VERB"\nQN = "NOUN"\n')
    learned = cli("learn", file)
    assert "--dialect" in learned.out + learned.err
    assert "--dialect" in cli("discover", fails=True).err
    cli("import", "corpus", file, "--dialect", table)
    assert lexicon.score("take place")[0].frequency == 1


PARTICIPLE, JE = "Tense=Past|VerbForm=Part|Voice=Pass", "Je//PRON/{}/nsubj:pass/Person=1"


@pytest.mark.parametrize(
    ("form", "sentence", "passives"),
    [
        (
            "venir en aide",
            f"suis/être/AUX/3/aux:pass/{FIRST} venu/venir/VERB/0/root/{PARTICIPLE}",
            0,
        ),
        (
            "mettre en aide",
            f"suis/être/AUX/3/aux:pass/{FIRST} mis/mettre/VERB/0/root/{PARTICIPLE}",
            1,
        ),
        (
            "mettre en aide",
            f"me//PRON/4/iobj suis/être/AUX/4/aux:pass/{FIRST} mis/mettre/VERB/0/root/{PARTICIPLE}",
            0,
        ),
    ],
)
def test_a_perfect_is_no_passive(make_lexicon, tmp_path, form, sentence, passives):
    lexicon, verb = make_lexicon("fr"), len(sentence.split()) + 1
    whole = f"{JE.format(verb)} {sentence} en//ADP/{verb + 2}/case aide//NOUN/{verb}/obl:arg"
    lexicon.import_corpus(parsed_by_spacy(tmp_path, [whole]), dialect="spacy")
    assert len(texts(lexicon, form)) == 1
    assert len(texts(lexicon, form, where="passive")) == passives


def test_clitics_are_found_under_a_parsers_wrong_labels(make_lexicon, tmp_path):
    lexicon, goes = make_lexicon("fr"), f"aller/VERB/0/root/{THIRD}"
    sentences = [
        f"Il//PRON/4/nsubj s'/si/SCONJ/4/mark en//ADP/4/mark va/{goes}",
        f"Tu//PRON/4/nsubj/Person=3 t'/te/PRON/4/obj en//PRON/4/dep vas/{goes}",
        f"Va/{goes} -//PUNCT/1/dep t'/te/PRON/1/nsubj en//ADP/1/advmod !//PUNCT/1/punct",
        f"Il//PRON/4/nsubj m'/me/PRON/4/iobj en//PRON/4/iobj va/{goes}",
    ]
    lexicon.import_corpus(parsed_by_spacy(tmp_path, sentences), dialect="spacy")
    assert [text[:2] for text in texts(lexicon, "s'en aller")] == ["Il", "Tu", "Va"]


def german(make_lexicon, tmp_path, sentences):
    lexicon = make_lexicon("de")
    lexicon.import_corpus(write(tmp_path, sentences))
    return lexicon


@pytest.mark.parametrize("form", ["zugrunde gehen", "zu Grunde gehen"])
def test_either_spelling_finds_both(make_lexicon, tmp_path, form):
    goes = f"Er//PRON/2/nsubj geht/gehen/VERB/0/root/{THIRD}"
    sentences = [
        f"{goes} zugrunde//ADV/2/advmod",
        f"{goes} zu//ADP/4/case Grunde/Grund/NOUN/2/obl",
        f"{goes} im/in/ADP/4/case Grunde/Grund/NOUN/2/obl",
    ]
    found = texts(german(make_lexicon, tmp_path, sentences), form)
    assert found == ["Er geht zugrunde", "Er geht zu Grunde"]


def test_a_verb_that_the_corpus_writes_apart_is_found(make_lexicon, tmp_path):
    sentence = f"Es//PRON/2/nsubj tut/tun/VERB/0/root/{THIRD} leid//ADJ/2/xcomp"
    assert texts(german(make_lexicon, tmp_path, [sentence]), "leidtun") == ["Es tut leid"]


def test_a_participle_is_not_a_german_verbs_lemma(make_lexicon, tmp_path):
    lexicon = make_lexicon("de")
    sentence = "Er//PRON/2/sb hat/haben/AUX/0/root Witze/Witz/NOUN/4/oa gerissen/reißen/VERB/2/oc"
    lexicon.import_corpus(parsed_by_spacy(tmp_path, [sentence]), dialect="spacy-de")
    assert texts(lexicon, "Witze reißen") == ["Er hat Witze gerissen"]


@pytest.mark.parametrize(
    ("code", "sentence", "cited"),
    [
        (
            "de",
            f"Er//PRON/2/nsubj traf/treffen/VERB/0/root/{THIRD} mein//DET/4/det/Poss=Yes "
            "Ohr//NOUN/2/obj",
            "jemandes Ohr treffen",
        ),
        (
            "de",
            "ohne//SCONJ/5/mark eine/ein/DET/3/det/Definite=Ind Miene//NOUN/5/obj "
            "zu//PART/5/mark verziehen//VERB/0/root",
            "keine Miene verziehen",
        ),
        (
            "de",
            "Er//PRON/2/nsubj trug/tragen/VERB/0/root dem/der/PRON/2/iobj/PronType=Dem "
            "Rechnung//NOUN/2/obj",
            "einer Sache Rechnung tragen",
        ),
        ("it", "Senza//ADP/2/mark dire//VERB/0/root verbo//NOUN/2/obj", "non dire verbo"),
        (
            "fr",
            "Il//PRON/2/nsubj a/avoir/VERB/0/root maille//NOUN/2/obj à//ADP/5/mark "
            "partir//VERB/2/advcl",
            "avoir maille à partir",
        ),
    ],
)
def test_a_citation_has_the_words_that_it_needs(make_lexicon, tmp_path, code, sentence, cited):
    lexicon = make_lexicon(code)
    lexicon.import_corpus(write(tmp_path, varied(sentence)))
    assert cited in [each.expression for each in lexicon.discover()]


def test_a_subject_that_is_parsed_as_an_object_comes_last(make_lexicon, tmp_path):
    dawns = f"Spuntò/spuntare/VERB/0/root/{THIRD} l'/il/DET/3/det/{ARTICLE} alba//NOUN/1/{{}}"
    sentences = [*varied(dawns.format("obj")), *varied(dawns.format("nsubj"))[:3]]
    for article in ("un/uno/DET/3/det/Definite=Ind", f"il//DET/3/det/{ARTICLE}"):
        sentences += varied(f"Leggo/leggere/VERB/0/root/{FIRST} {article} libro//NOUN/1/obj")
    lexicon = make_lexicon("it")
    lexicon.import_corpus(write(tmp_path, sentences))
    *others, last = lexicon.discover()
    assert last.expression == "spuntare l'alba"
    assert [DOUBTFUL in each.reasons for each in (*others, last)] == [False] * len(others) + [True]
    assert last.idiomaticity > others[0].idiomaticity


def test_the_corpus_tells_a_light_verb_construction_from_an_idiom(make_lexicon, tmp_path):
    has = f"Ho/avere/VERB/0/root/{FIRST}"
    sentences = [*varied(f"{has} voglia//NOUN/1/obj"), *varied(f"{has} luogo//NOUN/1/obj")]
    sentences += varied(f"{has} una/uno/DET/3/det/Definite=Ind voglia//NOUN/1/obj")[:3]
    lexicon = make_lexicon("it")
    lexicon.import_corpus(write(tmp_path, sentences))
    found = [lexicon.add(form).category for form in ("aver voglia di", "aver luogo")]
    assert found == ["LVC.full", "VID"]


def test_two_clitics_before_a_verb_are_pronouns(make_lexicon, tmp_path):
    sentences = [
        "Se/se/SCONJ/3/mark la/il/DET/3/det filò/filò/PROPN/0/root",
        f"E//CCONJ/4/cc se//SCONJ/4/mark la//PRON/4/obj filava/filare/VERB/0/root/{THIRD}",
        "Pensò/pensare/VERB/0/root di//ADP/3/case filarsela//NOUN/1/obl",
        f"Ride/ridere/VERB/0/root se//SCONJ/4/mark la//PRON/4/obj fila/filare/VERB/1/advcl/{THIRD}",
    ]
    lexicon = make_lexicon("it")
    lexicon.import_corpus(parsed_by_spacy(tmp_path, [*sentences, *ITALIAN]))
    assert texts(lexicon, "filarsela") == ["Se la filò", "E se la filava", "Pensò di filarsela"]


def test_a_german_verb_is_not_cut_into_invented_lemmas(make_lexicon, tmp_path):
    lexicon = make_lexicon("de")
    lexicon.import_corpus(write(tmp_path, ["len//VERB/0/root ken//VERB/1/conj"]))
    assert outline(lexicon.analyse("Blicke lenken")) == "blick/obj lenken/root"
    assert outline(lexicon.analyse("es ehrlich meinen")).endswith("meinen/root")


def test_a_lemma_that_one_form_was_given_does_not_bring_its_other_forms(make_lexicon, tmp_path):
    letting = "Er//PRON/2/nsubj ließ/lassen/VERB/0/root {} {}/VERB/2/xcomp"
    sentences = [
        letting.format("sich//PRON/4/iobj/Reflex=Yes", "gefallen/gefallen"),
        letting.format("sich//PRON/4/iobj/Reflex=Yes", "gefallen/fallen"),
        letting.format("sich//PRON/4/obj/Reflex=Yes", "fallen/fallen"),
    ]
    lexicon = make_lexicon("de")
    lexicon.import_corpus(write(tmp_path, sentences))
    assert texts(lexicon, "sich gefallen lassen") == ["Er ließ sich gefallen"] * 2


def test_an_order_has_a_reflexive_whatever_the_parser_made_of_its_verb(make_lexicon, tmp_path):
    sentences = [
        f"Nimm/nehmen/VERB/0/root/{THIRD} dir//PRON/1/iobj Zeit//NOUN/1/obj",
        f"Er//PRON/2/nsubj nimmt/nehmen/VERB/0/root/{THIRD} dir//PRON/2/iobj Zeit//NOUN/2/obj",
    ]
    lexicon = make_lexicon("de")
    lexicon.import_corpus(write(tmp_path, sentences))
    assert texts(lexicon, "sich Zeit nehmen") == ["Nimm dir Zeit"]


def test_an_adverbs_preposition_is_not_the_verbs(make_lexicon, tmp_path):
    sentences = [
        "Il//PRON/2/nsubj rêve/rêver/VERB/0/root de//ADP/4/case gloire//NOUN/2/obl",
        "Il//PRON/2/nsubj rêve/rêver/VERB/0/root loin//ADV/2/advmod de//ADP/5/case ça//PRON/2/obl",
    ]
    lexicon = make_lexicon("fr")
    lexicon.import_corpus(write(tmp_path, sentences))
    assert texts(lexicon, "rêver de qc") == ["Il rêve de gloire"]


def test_two_typed_words_are_no_pair_if_the_parser_misreads_the_noun(make_lexicon, tmp_path):
    pretending = "Il//PRON/2/nsubj fait/faire/VERB/0/root semblant/sembler/VERB/2/xcomp"
    trace = f"Le/le/DET/2/det/{ARTICLE} semblant//NOUN/0/root"
    seeming = "Il//PRON/2/nsubj fait/faire/VERB/0/root sembler//VERB/2/xcomp"
    lexicon = make_lexicon("fr")
    lexicon.import_corpus(write(tmp_path, [pretending, trace] * 3 + [seeming]))
    assert texts(lexicon, "faire semblant") == ["Il fait semblant"] * 3
