"""What imports, returning exports and editors do to each other's work."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from editing_model import episode
from wordnet_samples import write

from phraseo import InputError, NotFoundError

GUIDES = Path(__file__).parents[1] / "docs" / "guides"
IDIOMS = (GUIDES / "idioms.csv").read_text("utf-8")
BEANS = "spill the beans"


@pytest.fixture(autouse=True)
def start(lexicon, tmp_path):
    lexicon.import_corpus(GUIDES / "sample.conllu")
    lexicon.import_entries(shutil.copy(GUIDES / "idioms.csv", tmp_path))


@pytest.fixture
def again(lexicon, tmp_path):
    """Import a new version of the list."""
    return lambda text, **options: lexicon.import_entries(
        write(tmp_path / "idioms.csv", text), **options
    )[0]


def definitions(lexicon, form):
    return [sense.definition for sense in lexicon.entry(form).senses]


def label_first(lexicon, form, **details):
    lexicon.label(form, lexicon.turn(form, level="window").match, "idiomatic", **details)


def exported_rows(lexicon, path):
    lexicon.export_dictionary("csv", path)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def saved(rows, path, without=()):
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, [n for n in rows[0] if n not in without], "", "ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def row_of(rows, form):
    return next(row for row in rows if row["expression"] == form)


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_steps_loses_nothing(make_lexicon, tmp_path, seed):
    assert len(episode(make_lexicon(), tmp_path, seed)) >= 10


def test_scores_follow_a_merge_of_a_labelled_entry(cli, lexicon):
    lexicon.search("frequency>0")
    lexicon.add("spill beans")
    label_first(lexicon, "spill beans")
    lexicon.merge(BEANS, "spill beans")
    assert BEANS in cli("search", "frequency>0").out
    assert lexicon.check().damage == []
    assert [each.expression for each in lexicon.judgements()] == [BEANS]


def test_nothing_is_removed_without_replace(cli, lexicon, tmp_path):
    before = list(lexicon.entries())
    short = write(tmp_path / "idioms.txt", f"{BEANS}\ngive up\ntake place\nbreak the ice\nact up\n")
    plan = cli("import", "entries", short, "--dry-run").out
    assert "kick the bucket" in plan.partition("Kept")[2]
    assert list(lexicon.entries()) == before
    cli("import", "entries", short)
    assert [entry for entry in lexicon.entries() if entry.form != "act up"] == before
    cli("import", "entries", short, "--replace")
    assert lexicon.entry_count() == 5
    assert definitions(lexicon, BEANS) == []


def test_a_label_keeps_its_sense_when_the_definition_is_corrected(lexicon, again):
    label_first(lexicon, BEANS, sense=1)
    again(
        IDIOMS.replace(
            f"{BEANS},To reveal a secret.", f"{BEANS},Tip a pot.\n{BEANS},To reveal a secret"
        )
    )
    assert definitions(lexicon, BEANS) == ["Tip a pot.", "To reveal a secret"]
    assert [each.sense for each in lexicon.judgements()] == [2]


def test_edits_to_a_wordnets_senses_stand_in_its_next_version(lexicon, tmp_path):
    def version(*glosses):
        lines = (
            f"0000000{n}-v\teng:lemma\tact up\n0000000{n}-v\teng:def\t0\t{gloss}\n"
            for n, gloss in enumerate(glosses, 1)
        )
        text = "# Small\teng\thttps://example.org\tCC0\n" + "".join(lines)
        lexicon.import_wordnet(write(tmp_path / "wn-data-eng.tab", text), replace=True)

    version("misbehave badly", "make itself felt", "fail to work")
    lexicon.edit("act up", sense=1, definition="To be naughty.", drop_senses=[2])
    version("misbehave badly", "make itself felt", "fail to work well", "show off")
    assert definitions(lexicon, "act up") == ["To be naughty.", "fail to work well", "show off"]


@pytest.mark.parametrize("labelled", [False, True])
def test_a_source_corrects_its_own_values(lexicon, tmp_path, labelled):
    heading = "expression,category,note,constraints\n"
    file = tmp_path / "mine.csv"
    lexicon.import_entries(write(file, f"{heading}break the ice,LVC.full,Chek.,passive=rare\n"))
    if labelled:
        label_first(lexicon, "break the ice")
    lexicon.import_entries(write(file, f"{heading}break the ice,VID,Check.,passive=forbidden\n"))
    entry = lexicon.entry("break the ice")
    assert (entry.category, entry.note) == ("VID", "Check.")
    assert [each.strength for each in entry.constraints] == ["forbidden"]


def test_an_approved_entry_is_offered_changes(cli, lexicon, again):
    lexicon.edit_all([BEANS, "take place"], status="approved")
    report = again(
        IDIOMS.replace("a secret.,", "a secret too soon.,").replace("happen", "happen once")
    )
    assert [each.action for each in report.plan] == ["offered", "offered"]
    assert definitions(lexicon, BEANS) == ["To reveal a secret."]
    assert "too soon" in cli("show", BEANS).out
    assert lexicon.search("has:offer").total == 2
    cli("edit", BEANS, "--offer", "accept")
    cli("edit", "take place", "--offer", "decline")
    assert definitions(lexicon, BEANS) == ["To reveal a secret too soon."]
    assert "Approved entries stay" in cli("remove", "--source", "idioms").out
    assert definitions(lexicon, BEANS) == ["To reveal a secret too soon."]
    assert definitions(lexicon, "take place") == ["To happen."]


def test_a_copied_row_with_another_expression_is_a_new_entry(lexicon, tmp_path):
    rows, old = exported_rows(lexicon, tmp_path / "s.csv"), lexicon.entry(BEANS)
    rows.insert(0, row_of(rows, BEANS) | {"expression": "spill the tea", "definition": "Gossip."})
    lexicon.import_entries(saved(rows, tmp_path / "s.csv"))
    assert lexicon.entry(old.id) == old
    assert definitions(lexicon, "spill the tea") == ["Gossip."]
    assert lexicon.entry("spill the tea").components[2].lemma == "tea"


@pytest.mark.parametrize(
    ("second_name", "options"), [("s.csv", {}), ("s2.csv", {"name": "s", "replace": True})]
)
def test_a_corrected_sheet_takes_the_place_of_its_first_version(
    lexicon, tmp_path, second_name, options
):
    rows = exported_rows(lexicon, tmp_path / "s.csv")
    row = row_of(rows, BEANS)
    rows.append(added := {"expression": BEANS, "definition": "To tip a pott over."})
    row["status"] = "approved"
    lexicon.import_entries(saved(rows, tmp_path / "s.csv"))
    row["status"], added["definition"] = "draft", "To tip a pot over."
    assert lexicon.import_entries(saved(rows, tmp_path / second_name), **options)[0].conflicts == []
    assert lexicon.entry(BEANS).status == "draft"
    assert definitions(lexicon, BEANS) == ["To reveal a secret.", "To tip a pot over."]


@pytest.fixture
def copy(lexicon, tmp_path):
    """Save a copy of one export, with new definitions for some entries and with typed rows."""
    rows = exported_rows(lexicon, tmp_path / "export.csv")

    def edited(name, changed, typed=()):
        own = [r | {"definition": changed.get(r["definition"], r["definition"])} for r in rows]
        own += ({"expression": form, "definition": text} for form, text in typed)
        return saved(own, tmp_path / name)

    return edited


SECRET, HAPPEN = "To reveal a secret.", "To happen."


@pytest.mark.parametrize(("user", "name"), [("bob", "ann.csv"), ("bob", "b.csv"), ("ann", "b.csv")])
def test_a_colleagues_copy_undoes_nothing(lexicon, copy, user, name):
    with lexicon.acting_as("ann"):
        lexicon.import_entries(copy("ann.csv", {SECRET: "Ann's.", HAPPEN: "Ann's too."}))
    with lexicon.acting_as(user):
        (report,) = lexicon.import_entries(copy(name, {SECRET: "Bob's."}))
    assert definitions(lexicon, BEANS) + definitions(lexicon, "take place") == [
        "Ann's.",
        "Ann's too.",
    ]
    assert "'Ann's.' in the lexicon, and 'Bob's.' in the file" in report.conflicts[0]
    assert any("take place" in each for each in report.conflicts) == (user == "ann")
    assert "Another copy of this export" in report.notes[0]


@pytest.mark.parametrize("corrected", [False, True])
def test_other_edits_in_the_same_file_are_refused_until_it_is_settled(lexicon, copy, corrected):
    lexicon.import_entries(copy("drafts.csv", {SECRET: "First."}))
    with pytest.raises(InputError, match="someone else's copy"):
        lexicon.import_entries(copy("drafts.csv", {HAPPEN: "Second."}))
    name = "drafts.csv" if corrected else "other.csv"
    lexicon.import_entries(copy(name, {HAPPEN: "Second."}), replace=corrected)
    assert definitions(lexicon, BEANS) == [SECRET if corrected else "First."]
    assert definitions(lexicon, "take place") == ["Second."]


def test_the_advice_for_a_corrected_sheet_under_a_new_name_works(lexicon, copy):
    typos = [(BEANS, "To vomitt."), ("give up", "Nonsense."), ("akt up", "To misbehave.")]
    before = definitions(lexicon, "give up")
    lexicon.import_entries(copy("v1.csv", {HAPPEN: "Wrong."}, typos))
    lexicon.import_entries(copy("bob.csv", {SECRET: "To tell."}))
    second = copy("v2.csv", {}, [(BEANS, "To vomit."), ("act up", "To misbehave.")])
    (report,) = lexicon.import_entries(second)
    assert {each.expression for each in report.plan if each.action == "conflict"} == {
        *(BEANS, "take place", "give up", "akt up")
    }
    with pytest.raises(InputError, match="give one of these"):
        lexicon.import_entries(second, name="v0", replace=True)
    name = re.search(r"'(v1-\w+)'", report.notes[-1])[1]
    (report,) = lexicon.import_entries(second, name=name, replace=True)
    assert definitions(lexicon, BEANS) == ["To tell.", "To vomit."]
    assert definitions(lexicon, "take place") == [HAPPEN]
    assert definitions(lexicon, "give up") == before
    assert [each.partition(":")[0] for each in report.conflicts] == ["akt up"]


def test_typed_rows_that_a_second_version_lacks_are_named(lexicon, copy):
    lexicon.import_entries(copy("s.csv", {}, [("akt up", "To misbehave."), (BEANS, "To vomit.")]))
    (report,) = lexicon.import_entries(
        copy("s.csv", {}, [("act up", "To misbehave.")]), replace=True
    )
    assert report.conflicts[0].startswith("akt up: it came with 's-")
    assert definitions(lexicon, BEANS) == [SECRET]


def test_a_dry_run_of_several_files_is_the_real_run(lexicon, copy, tmp_path):
    several = [
        copy("ann.csv", {SECRET: "Ann's."}, [("act up", "To misbehave.")]),
        copy("bob.csv", {SECRET: "Bob's."}, [("act up", "To fail.")]),
        write(tmp_path / "p1.txt", "act up - to show off\ngive in - to yield\n"),
        write(tmp_path / "p2.txt", "give in - to hand in\n"),
        write(tmp_path / "p3.txt", "give in - to hand in\n"),
    ]
    planned, done = (
        [
            (each.read, each.notes, each.unchanged, [(c.action, c.details) for c in each.plan])
            for each in lexicon.import_entries(several, dry_run=dry_run)
        ]
        for dry_run in (True, False)
    )
    assert planned == done
    assert definitions(lexicon, "act up") == ["To misbehave.", "To fail.", "to show off"]
    assert definitions(lexicon, "give in") == ["to yield", "to hand in"]


def test_a_language_is_not_ignored_for_a_sheet(lexicon, copy):
    with pytest.raises(InputError, match="their own languages"):
        lexicon.import_entries(copy("s.csv", {SECRET: "To tell."}), "it")
    lexicon.import_entries(copy("s.csv", {}, [("tagliare la corda", "Fuggire.")]), "it")
    assert lexicon.entry("tagliare la corda").language == "it"


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({}, "To happen once."),
        ({"status": "approved"}, HAPPEN),
        ({"sense": 1, "definition": "Own."}, "Own."),
    ],
)
def test_a_sense_that_was_split_off_follows_its_source(lexicon, again, edit, expected):
    lexicon.split("take place", "take a place", [1])
    if edit:
        lexicon.edit("take a place", **edit)
    report = again(IDIOMS.replace(HAPPEN, "To happen once."))
    assert definitions(lexicon, "take a place") + definitions(lexicon, "take place") == [expected]
    assert [(each.action, each.expression) for each in report.plan] == [
        ("conflict" if edit else "changed", "take a place")
    ]


def test_what_is_added_to_an_rdf_export_is_stored_or_reported(lexicon, tmp_path):
    lexicon.edit(BEANS, links=["synonym=give up"], constraints=["passive=rare # odd"], note="Old.")
    lexicon.add("twist someone's arm", definition="To tease.", labels=["informal"], synsets=["s-1"])
    lexicon.export_rdf(file := tmp_path / "all.ttl", attestations=2)
    assert lexicon.import_rdf(file).notes == []
    more = '"To tell."@en, "svelare"@it ; skos:editorialNote "Check." ; skos:altLabel "blab"'
    text = file.read_text("utf-8").replace(f'"{SECRET}"@en', f'"{SECRET}"@en, {more}')
    report = lexicon.import_rdf(write(file, text))
    assert definitions(lexicon, BEANS) == [f"{SECRET}; To tell."]
    assert lexicon.entry(BEANS).note == "Old.\nCheck."
    assert report.notes == [
        f"Not read: skos:definition \"svelare\"@it of '{BEANS}', "
        f"skos:altLabel \"blab\" of '{BEANS}'."
    ]


@pytest.mark.parametrize(
    ("format", "name"),
    [("csv", "x.xlsx"), ("xlsx", "x.CSV"), ("turtle", "x.jsonld"), ("graphml", "x.ttl")],
)
def test_an_export_is_not_named_like_another_format(cli, tmp_path, format, name):
    assert f"not in {format}" in cli("export", format, "-o", tmp_path / name, fails=True).err
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("lost", ["id", "sense id", "revision", "definition"])
def test_a_sheet_that_lost_a_column_is_refused(lexicon, tmp_path, lost):
    rows, before = exported_rows(lexicon, tmp_path / "s.csv"), list(lexicon.entries())
    if lost == "definition":
        rows = [row | {"Bedeutung (neu)": "Changed."} for row in rows]
    with pytest.raises(InputError, match=f"'{lost}'"):
        lexicon.import_entries(saved(rows, tmp_path / "s.csv", [lost]))
    assert list(lexicon.entries()) == before


def test_a_list_with_ids_of_its_own_is_a_list(lexicon, tmp_path):
    text = "id,sense id,expression,definition\n1,1,act up,Misbehave.\n1,2,give in,Yield.\n"
    lexicon.import_entries(write(tmp_path / "own.csv", text))
    assert [definitions(lexicon, form) for form in ("act up", "give in")] == [
        ["Misbehave."],
        ["Yield."],
    ]
    assert lexicon.entry("act up").sources == ("own",)


@pytest.mark.parametrize("syntax", ["turtle", "jsonld"])
def test_an_edited_rdf_export_is_merged(lexicon, tmp_path, syntax):
    file = tmp_path / f"all.{'ttl' if syntax == 'turtle' else syntax}"
    lexicon.edit(BEANS, note="Ask Ada.")
    lexicon.export_rdf(file, syntax)
    lexicon.edit("take place", sense=1, definition="To occur.")
    text = file.read_text("utf-8").replace("a secret.", "a plan.").replace("To happen.", "To be.")
    report = lexicon.import_rdf(write(file, text))
    assert (definitions(lexicon, BEANS), lexicon.entry(BEANS).note) == (
        ["To reveal a plan."],
        "Ask Ada.",
    )
    assert definitions(lexicon, "take place") == ["To occur."]
    assert [(each.action, each.expression) for each in report.plan] == [
        ("changed", BEANS),
        ("conflict", "take place"),
    ]


def test_writing_does_not_guess(cli, lexicon):
    entry = lexicon.add("take a stand")
    for command in (
        ["edit", "take the stand", "--status", "approved"],
        ["remove", "take the stand"],
        ["merge", BEANS, "take the stand"],
        ["edit", BEANS, "--link", "synonym=take the stand"],
    ):
        assert "Did you mean 'take a stand'" in cli(*command, fails=True).err
    with pytest.raises(NotFoundError, match="Did you mean"):
        lexicon.accept_constraints("take the stand")
    assert lexicon.entry(entry.id) == entry
    assert lexicon.edit("took a stand", status="approved").id == entry.id


def test_a_corrected_tree_outlives_a_new_headword(lexicon):
    tree = "give=give/VERB/root up=up/ADV/advmod>1"
    lexicon.edit("give up", tree=tree)
    parts = lexicon.edit("give up", form="give in").components
    assert (parts[1].lemma, parts[1].relation) == ("in", "advmod")
    with pytest.raises(InputError, match="was corrected"):
        lexicon.edit("give in", form="throw the towel")


def test_a_sense_number_is_never_ignored(cli):
    assert "whole entry" in cli("edit", "give up", "--sense", 2, "--origin", "Old.", fails=True).err


def test_undo_takes_back_the_last_step_of_any_kind(cli, lexicon, tmp_path):
    lexicon.edit(BEANS, note="Stays.")
    label_first(lexicon, BEANS)
    cli("undo")
    assert lexicon.judgements() == []
    text = "1\tRun\trun\tVERB\t_\t_\t0\troot\t_\t_\n"
    lexicon.import_corpus(write(tmp_path / "more.conllu", text))
    cli("undo")
    assert [source.name for source in lexicon.sources("corpus")] == ["sample"]
    assert lexicon.entry(BEANS).note == "Stays."


def test_an_entry_of_another_language_is_found(lexicon):
    entry = lexicon.add("tagliare la corda", "it")
    assert lexicon.show("tagliare la corda").entry.id == entry.id


@pytest.mark.parametrize("format", ["turtle", "jsonld", "rdfxml", "tei", "dmlex", "graphml"])
def test_notes_are_in_no_export_for_the_public(cli, lexicon, tmp_path, format):
    lexicon.edit(BEANS, note="Confidential.")
    cli("export", format, "-o", tmp_path / "out")
    text = (tmp_path / "out").read_text("utf-8")
    assert BEANS in text
    assert "Confidential" not in text
