"""The public `Lexicon`: a front that offers the methods of its parts."""

import shutil
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Self

from phraseo import lexicon as part
from phraseo.errors import NotFoundError, PhraseoError
from phraseo.files import PathLike, existing, holds_lexicon
from phraseo.interface import command
from phraseo.lexicon.parts import Front, Parts, offered, plain, reading
from phraseo.lexicon.storage.cache import Cache
from phraseo.lexicon.storage.changes import UNFINISHED
from phraseo.lexicon.storage.folder import Folder, make_folder
from phraseo.lexicon.storage.listeners import GroupingListener, LineFinder, SpaceListener
from phraseo.lexicon.storage.sources import SourceListener, Sources
from phraseo.schema.location import SQLITE, password_in


class Lexicon(Front):
    """A lexicon folder: `Lexicon("en")` opens one, and `Lexicon.create("en", "en")` makes one.

    One object can serve many threads.
    """

    def __init__(
        self, folder: PathLike = ".", *, user: str | None = None, password: str | None = None
    ) -> None:
        """Open an existing lexicon. One of an older format is backed up, then brought up to date.

        A folder that you may not write to is read as it is at this moment, and is left as it is.
        `user` is who the history credits; by default, the login. `password` is for PostgreSQL,
        in place of PGPASSWORD or ~/.pgpass.
        """
        self._open(Folder(folder, user, password))

    def _open(self, folder: Folder) -> None:
        self.folder, self.language, self.user = folder.home, folder.language, folder.user
        self.read_only = folder.read_only
        parts: Parts = Parts(
            folder,
            folder.database,
            SourceListener(
                changing=lambda *change: parts[part.EntryImports].follow_sources(*change),
                deleting_files=lambda: parts[Cache].release(),
                replacing=lambda *change: parts[part.LabelAnchors].follow_corpus(*change),
            ),
            LineFinder(lambda *named: parts[part.Annotation].line_named(*named)),
            SpaceListener(built=self._prepare),
            GroupingListener(lambda *found: parts[part.Grouping].grouped(*found)),
        )
        self._parts = parts
        if folder.setting(UNFINISHED):
            with folder.upkeep():
                parts[part.LongChanges].recover()

    def _prepare(self, language: str, scheduler: str | None) -> None:
        self._parts[part.Discovery].prepare(language, scheduler)
        self._parts[part.Ranking].prepare(language)
        self._parts[part.Matching].prepare(language)

    @classmethod
    def create(cls, folder: PathLike, language: str = "en", *, database: str = SQLITE) -> Self:
        """Make an empty lexicon, and open it. `database` is `sqlite` or a PostgreSQL address."""
        password = password_in(database)
        make_folder(folder, language, database)
        return cls(folder, password=password)

    @classmethod
    def demo(cls, folder: PathLike = "phraseo-demo") -> Self:
        """Open the starter lexicon, and build what it has never had. Edits and removals stay.

        The folder must be new, empty or an earlier demo. The wordnets need the `demo` extra.
        """
        part.make_demo_folder(folder)
        with cls(folder) as lexicon:
            lexicon._parts[part.Demo].complete()
        return cls(folder)

    @classmethod
    def restore(cls, backup: PathLike, folder: PathLike, *, database: str = SQLITE) -> Self:
        """Make a lexicon in a new folder from a backup, and open it."""
        password_in(database)
        if not holds_lexicon(existing(backup)):
            raise NotFoundError(
                f"There is no lexicon in {backup}. Name a folder that {command('backup')} made."
            )
        with closing(Folder(backup, read_only=True)) as kept:
            restored = cls(part.Backups(kept, kept.database).backup(folder))
        if database != SQLITE:
            try:
                restored.move(database)
            except PhraseoError as error:
                restored.close()
                raise PhraseoError(
                    f"The lexicon is restored, but on SQLite. {error} Then use {command('move')}."
                ) from error
            shutil.rmtree(restored.folder / "backups")
        return restored

    @classmethod
    def attach(cls, folder: PathLike, *, database: str | None = None) -> Self:
        """Let a folder use its PostgreSQL database again, after either has been moved by hand."""
        return cls(folder, password=part.attach_folder(folder, database))

    def move(self, database: str) -> Path:
        """Move to another database: `sqlite` or a PostgreSQL address. Return the backup made first.

        Editors wait while it runs. The tables on a server that it leaves are not deleted.
        """
        password, kept = password_in(database), self._parts[part.Backups].move(database)
        self.close()
        self._open(Folder(self.folder, self.user, password))
        part.delete_former_database(self._parts[Folder])
        return kept

    def opener(self) -> Callable[[], "Lexicon"]:
        """A function that opens this lexicon again. It can be handed to another process."""
        password = self._parts[Folder].database.engine.url.password
        return partial(Lexicon, self.folder, user=self.user, password=password)

    def close(self) -> None:
        self._parts[Cache].release()
        self._parts[Folder].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Imports
    import_corpus = offered(lambda: part.CorpusImports.import_corpus)
    import_text = offered(lambda: part.CorpusImports.import_text)
    harvest = offered(lambda: part.Harvests.harvest)
    coverage = reading(lambda: part.Concordance.coverage)
    harvested = reading(lambda: part.Concordance.harvested)
    import_counts = offered(lambda: part.CorpusImports.import_counts)
    import_wordnet = offered(lambda: part.WordnetImports.import_wordnet)
    import_multiwordnet = offered(lambda: part.WordnetImports.import_multiwordnet)
    import_verbnet = offered(lambda: part.WordnetImports.import_verbnet)
    import_vectors = offered(lambda: part.SpaceImports.import_vectors)
    import_neighbours = offered(lambda: part.SpaceImports.import_neighbours)
    build_space = offered(lambda: part.SpaceImports.build_space)
    import_entries = offered(lambda: part.ListImports.import_entries)
    import_rdf = offered(lambda: part.RdfImports.import_rdf)
    import_annotations = offered(lambda: part.LabelFiles.import_annotations)
    sources = offered(lambda: Sources.all)
    source = offered(lambda: Sources.named)
    remove_source = offered(lambda: Sources.remove)
    dependents = reading(lambda: part.EntryImports.dependents)

    # Reading entries
    entry = reading(lambda: part.Lookup.entry)
    lookup = reading(lambda: part.Lookup.lookup)
    resolve = reading(lambda: part.Lookup.resolve)
    analyse = reading(lambda: part.Lookup.analyse)
    entries = offered(lambda: part.EntryStore.entries)
    entry_count = offered(lambda: part.EntryStore.count)
    search = offered(lambda: part.Search.search)
    search_ids = offered(lambda: part.Search.search_ids)
    suggest = offered(lambda: part.Search.suggest)
    show = reading(lambda: part.Articles.show)
    authored = reading(lambda: part.Authorship.of)

    # Editing
    add = offered(lambda: part.Editor.add)
    edit = offered(lambda: part.Editor.edit)
    doubts = offered(lambda: part.Editor.doubts)
    edit_all = offered(lambda: part.Editor.edit_all)
    save = offered(lambda: part.Editor.save)
    remove = offered(lambda: part.Editor.remove)
    merge = offered(lambda: part.Editor.merge)
    split = offered(lambda: part.Editor.split)
    former_sense = reading(lambda: part.Editor.former_sense)
    restore_sense = offered(lambda: part.Editor.restore_sense)
    unchanged = offered(lambda: part.Editor.unchanged)
    change = offered(lambda: part.Changes.change)
    acting_as = offered(lambda: part.Changes.acting_as)
    offers = reading(lambda: part.Editor.offers)
    unfinished = offered(lambda: part.Finishing.unfinished)
    usage_labels = reading(lambda: part.UsageLabels.usage_labels)
    add_usage_label = offered(lambda: part.UsageLabels.add_usage_label)
    rename_usage_label = offered(lambda: part.UsageLabels.rename_usage_label)
    remove_usage_label = offered(lambda: part.UsageLabels.remove_usage_label)
    history = reading(lambda: part.History.history)
    undoing = reading(lambda: part.History.undoing)
    undo = offered(lambda: part.History.undo)

    # Uses
    find = reading(lambda: part.Concordance.find)
    count = reading(lambda: part.Concordance.count)
    group = reading(lambda: part.Concordance.group)
    canonical_forms = reading(lambda: part.Concordance.canonical_forms)
    lack_of_lines = offered(lambda: part.Concordance.lack_of_lines)
    find_pattern = reading(lambda: part.TreeQueries.find_pattern)
    count_pattern = reading(lambda: part.TreeQueries.count_pattern)
    group_pattern = reading(lambda: part.TreeQueries.group_pattern)
    profile = reading(lambda: part.Profiles.profile)
    compare = reading(lambda: part.Profiles.compare)
    propose_constraints = reading(lambda: part.Constraints.propose_constraints)
    accept_constraints = offered(lambda: part.Constraints.accept_constraints)
    contradictions = reading(lambda: part.Constraints.contradictions)
    sketch = reading(lambda: part.Sketches.sketch)

    # Scores and variants
    score = reading(lambda: part.Scorer.score)
    refit_idiomaticity = offered(lambda: part.Scorer.refit_idiomaticity)
    measure_names = plain(lambda: part.measure_names)
    percentiles = offered(lambda: part.Percentiles.percentiles)
    refresh_scores = offered(lambda: part.StoredScores.refresh)
    evaluate_ranking = offered(lambda: part.Evaluation.evaluate_ranking)
    variants = reading(lambda: part.Variants.variants)
    variant_lines = reading(lambda: part.Variants.variant_lines)
    variant_count = reading(lambda: part.Variants.variant_count)
    variant_queue = reading(lambda: part.VariantQueue.variant_queue)
    accept_variant = offered(lambda: part.VariantDecisions.accept_variant)
    variant_verdict = reading(lambda: part.VariantDecisions.variant_verdict)
    variant_verdicts = reading(lambda: part.VariantDecisions.variant_verdicts)
    reject_variant = offered(lambda: part.VariantDecisions.reject_variant)
    variant_grid = reading(lambda: part.VariantGrids.variant_grid)
    substituted = reading(lambda: part.VariantGrids.substituted)
    family = reading(lambda: part.Families.family)
    families = reading(lambda: part.Families.families)
    discover = reading(lambda: part.Discovery.discover)
    accept = offered(lambda: part.Discovery.accept)
    reject = offered(lambda: part.Discovery.reject)
    verdicts = reading(lambda: part.Discovery.verdicts)
    light_verbs = reading(lambda: part.LightVerbs.light_verbs)
    productivity = reading(lambda: part.LightVerbs.productivity)

    # Meaning
    neighbours = reading(lambda: part.Neighbours.neighbours)
    neighbourhood = reading(lambda: part.Graph.neighbourhood)
    path = reading(lambda: part.Graph.path)
    word_senses = reading(lambda: part.Meanings.word_senses)
    paraphrases = reading(lambda: part.Meanings.paraphrases)
    equivalents = reading(lambda: part.Meanings.equivalents)
    suggest_synsets = reading(lambda: part.Meanings.suggest_synsets)
    similar_entries = reading(lambda: part.SimilarEntries.similar_entries)

    # Labels
    label = offered(lambda: part.Annotation.label)
    withdraw_ruling = offered(lambda: part.Annotation.withdraw_ruling)
    turn = reading(lambda: part.Annotation.turn)
    judgements = reading(lambda: part.Annotation.judgements)
    label_history = reading(lambda: part.Annotation.label_history)
    labelled = reading(lambda: part.Annotation.labelled)
    agreement = reading(lambda: part.Adjudication.agreement)
    disputes = reading(lambda: part.Adjudication.disputes)
    table_agreement = plain(lambda: part.table_agreement)
    train = offered(lambda: part.Training.train)
    classify = reading(lambda: part.Classifier.classify)
    evaluate_usage = offered(lambda: part.Classifier.evaluate_usage)

    # Running text
    learn = offered(lambda: part.Tagging.learn)
    tag = offered(lambda: part.Tagging.tag)
    write_tagged = offered(lambda: part.Tagging.write_tagged)
    evaluate_tagging = plain(lambda: part.evaluate_tagging)
    mark = offered(lambda: part.Passages.mark)

    # Exports
    export_rdf = offered(lambda: part.LinkedData.export_rdf)
    to_rdflib = offered(lambda: part.LinkedData.to_rdflib)
    entry_rdf = offered(lambda: part.LinkedData.entry_rdf)
    sparql = offered(lambda: part.LinkedData.sparql)
    ontology = plain(lambda: part.ontology)
    export_dictionary = offered(lambda: part.Dictionaries.export_dictionary)
    publish = offered(lambda: part.Publisher.publish)
    front_matter = offered(lambda: part.Publisher.front_matter)
    export_graphml = offered(lambda: part.GraphExport.export_graphml)
    export_annotations = offered(lambda: part.LabelFiles.export_annotations)

    # Maintenance and accounts
    info = reading(lambda: part.Checks.info)
    check = offered(lambda: part.Checks.check)
    prepare = offered(lambda: part.Preparation.prepare)
    without_waiting = offered(lambda: Cache.without_waiting)
    backup = offered(lambda: part.Backups.backup)
    accounts = offered(lambda: part.Accounts.accounts)
    add_account = offered(lambda: part.Accounts.add_account)
    change_account = offered(lambda: part.Accounts.change_account)
    remove_account = offered(lambda: part.Accounts.remove_account)
    authenticate = offered(lambda: part.Accounts.authenticate)
