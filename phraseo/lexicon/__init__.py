"""The public `Lexicon`, put together from one class for each topic."""

from typing import Self

from phraseo.files import PathLike
from phraseo.lexicon.accounts import Accounts
from phraseo.lexicon.adjudication import Adjudication
from phraseo.lexicon.annotation_files import AnnotationFiles
from phraseo.lexicon.articles import Articles
from phraseo.lexicon.care import Care
from phraseo.lexicon.concordance import Concordance
from phraseo.lexicon.corpora import Corpora
from phraseo.lexicon.demo import open_demo
from phraseo.lexicon.dictionaries import Dictionaries
from phraseo.lexicon.discovery import Discovery
from phraseo.lexicon.editing import Editing
from phraseo.lexicon.evaluation import Evaluation
from phraseo.lexicon.families import Families
from phraseo.lexicon.graph_export import GraphExport
from phraseo.lexicon.grids import Grids
from phraseo.lexicon.light_verbs import LightVerbs
from phraseo.lexicon.likeness import Likeness
from phraseo.lexicon.linked_data import LinkedData
from phraseo.lexicon.meanings import Meanings
from phraseo.lexicon.passages import Passages
from phraseo.lexicon.phrase_vectors import PhraseVectors
from phraseo.lexicon.placings import Placings
from phraseo.lexicon.published_measures import PublishedMeasures
from phraseo.lexicon.scoring import Scoring
from phraseo.lexicon.search import Search
from phraseo.lexicon.sketches import Sketches as Sketches
from phraseo.lexicon.spaces import Spaces
from phraseo.lexicon.stored_scores import StoredScores as StoredScores
from phraseo.lexicon.tagging import Tagging
from phraseo.lexicon.tree_queries import TreeQueries
from phraseo.lexicon.usage import Usage
from phraseo.lexicon.variants import Variants
from phraseo.lexicon.variation import Variation
from phraseo.lexicon.wordnets import Wordnets


class Lexicon(
    Care,
    TreeQueries,
    Evaluation,
    Articles,
    Discovery,
    LightVerbs,
    PhraseVectors,
    PublishedMeasures,
    Variation,
    Usage,
    Adjudication,
    AnnotationFiles,
    Meanings,
    Families,
    Likeness,
    GraphExport,
    LinkedData,
    Dictionaries,
    Passages,
    Tagging,
    Accounts,
    Grids,
    Placings,
    Search,
    StoredScores,
    Sketches,
    Variants,
    Scoring,
    Concordance,
    Spaces,
    Wordnets,
    Editing,
    Corpora,
):
    """A lexicon folder: `Lexicon("en")` opens one, and `Lexicon.create("en", "en")` makes one."""

    @classmethod
    def demo(cls, folder: PathLike = "phraseo-demo") -> Self:
        """Open the starter lexicon, and build what it has never had. Edits and removals stay.

        The folder must be new, empty or an earlier demo. The wordnets need the `demo` extra.
        """
        return open_demo(cls, folder)
