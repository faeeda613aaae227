"""Each measure against a worked example or another library."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from phraseo.measures import agreement, compositionality, fixedness, ranking, variability
from phraseo.measures.association import ASSOCIATION, Contingency

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NAN = np.nan
COUNTS = [(20, 42, 20, 14_307_668), (8, 15_828, 4_675, 14_307_668), (2, 400, 300, 5_000)]
TABLE = Contingency(*np.array(COUNTS).T)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("pmi", "pmi"), ("t_score", "student_t"), ("chi_square", "chi_sq"), ("dice", "dice")],
)
def test_association_agrees_with_nltk(ours, theirs):
    from nltk.metrics import BigramAssocMeasures

    expected = [getattr(BigramAssocMeasures, theirs)(f, (v, n), total) for f, v, n, total in COUNTS]
    assert ASSOCIATION[ours](TABLE) == approx(expected)


@pytest.mark.parametrize(
    ("ours", "theirs", "factor"),
    [
        ("pmi", "mutual_information", np.log2(10)),
        ("local_mi", "local_mutual_information", np.log2(10)),
        ("t_score", "t_score", 1),
        ("z_score", "z_score", 1),
        ("log_likelihood", "log_likelihood", 1),
        ("dice", "dice", 1),
    ],
)
def test_association_agrees_with_association_measures(ours, theirs, factor):
    import pandas
    from association_measures.measures import score

    frame = score(pandas.DataFrame(COUNTS, columns=["f", "f1", "f2", "N"]), [theirs], digits=None)
    assert ASSOCIATION[ours](TABLE) == approx(factor * frame[theirs].to_numpy(), rel=1e-5)


def test_association_of_one_pair_worked_by_hand():
    table = Contingency(8, 16, 48, 1024)
    assert ASSOCIATION["log_dice"](table) == approx(12)
    assert ASSOCIATION["npmi"](table) == approx(np.log2(32 / 3) / 7)
    assert ASSOCIATION["delta_p_dependent"](table) == approx(8 / 16 - 40 / 1008)
    assert ASSOCIATION["delta_p_head"](table) == approx(8 / 48 - 8 / 976)
    assert np.isnan(ASSOCIATION["pmi"](Contingency(0, 16, 48, 1024)))


@given(st.lists(st.integers(0, 3), min_size=4, max_size=4))
def test_association_is_never_infinite(cells):
    table = Contingency(cells[0], cells[0] + cells[1], cells[0] + cells[2], sum(cells))
    assert not any(np.isinf(measure(table)) for measure in ASSOCIATION.values())


def test_lexical_fixedness_is_a_z_score_that_ignores_padding():
    variants = np.array([[1, 2, NAN], [NAN, NAN, NAN], [0.1, 0.1, NAN], [1, 2, 3]])
    found = fixedness.lexical_fixedness(np.array([6, 6, 0.1, NAN]), variants)
    assert found == approx([3 / np.sqrt(7), NAN, NAN, NAN], nan_ok=True)


def test_syntactic_fixedness_is_kl_shrunk_towards_the_prior():
    from scipy.stats import entropy

    prior, counts = [50, 30, 20, 0], np.array([[0, 1, 0, 0], [0, 100, 0, 0], [0, 0, 0, 0]])
    assert fixedness.syntactic_fixedness([1, 7, 2, 0], prior, 0) == approx(
        entropy([1, 7, 2, 0], prior, base=2)
    )
    once, often, never = fixedness.syntactic_fixedness(counts, prior)
    assert once == approx(entropy([0.25, 1.15, 0.1, 0], prior, base=2))
    assert once < often / 2 < np.log2(1 / 0.3)
    assert np.isnan(never)


def test_canonical_forms_stand_out_among_the_patterns():
    found = fixedness.canonical_forms([[20, 18, 1, 0, 0, 0, 0], [0] * 7, [2] * 7])
    assert [row.nonzero()[0].tolist() for row in found] == [[0, 1], [], []]


def test_overall_fixedness_weighs_places_on_a_stored_scale():
    scale = fixedness.scale_of(np.r_[np.arange(101.0), NAN])
    places = fixedness.percentile([-5, 25, 500, NAN], scale)
    assert places == approx([0, 0.25, 1, NAN], abs=1e-3, nan_ok=True)
    assert fixedness.overall_fixedness(places[2], places[1]) == approx(0.7, abs=1e-3)
    assert np.isnan(fixedness.percentile(1, fixedness.scale_of(np.array([NAN]))))


def test_lin_test_fails_when_a_variant_is_as_strong():
    variants = Contingency([[2, 0], [90, 0], [NAN, NAN]], 500, 200, 10**6)
    found = fixedness.lin_test(Contingency([100, 100, 100], 500, 200, 10**6), variants)
    assert found == approx([1, 0, NAN], nan_ok=True)


def test_bannard_sums_log_ratios_and_survives_unseen_variation():
    rates = np.array([0.4, 0.2, 0.1])
    assert fixedness.bannard_flexibility([1, 1, 2], 10, rates, 0) == approx(-2 - 1 + 1)
    assert fixedness.bannard_flexibility([0, 0, 0], 7, rates) == approx(-9)
    assert np.isnan(fixedness.bannard_flexibility([0, 0, 0], 0, rates))


def test_spread_over_the_values_of_a_dimension():
    assert variability.entropy([[2, 1, 1], [5, 0, 0], [0, 0, 0]]) == approx(
        [1.5, 0, NAN], nan_ok=True
    )
    assert variability.squared_difference([4, 0], [50, 50]) == approx(0.5)
    assert variability.dispersion([[9, 0, 0], [3, 3, 3]], [1, 1, 1]) == approx([2 / 3, 0])


@pytest.mark.parametrize(("count", "uses"), [(0, 7), (3, 10), (26, 26)])
def test_wilson_interval_agrees_with_scipy(count, uses):
    from scipy.stats import binomtest

    expected = binomtest(count, uses).proportion_ci(method="wilson")
    assert variability.wilson_interval(count, uses) == approx(tuple(expected))


def test_pasquers_example():
    assert variability.set_variability([set(), set(), {"ADJ"}, {"ADJ", "ADV"}]) == approx(13 / 18)
    assert variability.set_variability({frozenset(): 10**6}) == 0
    assert np.isnan(variability.set_variability([{"ADJ"}]))


@given(st.lists(st.frozensets(st.integers(0, 3)), min_size=2, max_size=12))
def test_grouping_equal_sets_changes_nothing(sets):
    dice = [2 * len(a & b) / (len(a) + len(b)) if a or b else 1 for a, b in combinations(sets, 2)]
    assert variability.set_variability(sets) == approx(1 - np.mean(dice))


def test_variants_without_a_vector_are_skipped_or_orthogonal():
    target, variants = np.array([1.0, 0]), np.array([[2.0, 0], [3, 4], [0, 0]])
    centroid = 5 / np.sqrt(41)
    assert compositionality.variant_based(target, variants) == approx(
        {"mean": 0.8, "max": 1, "min": 0.6, "centroid": centroid}
    )
    assert compositionality.variant_based(target, variants, 2) == approx(
        {"mean": 0.4, "max": 1, "min": 0, "centroid": 0.98 * centroid}
    )
    assert np.isnan(list(compositionality.variant_based(target, variants[2:]).values())).all()
    assert np.isnan(list(compositionality.variant_based(0 * target, variants, 1).values())).all()


def test_composition_worked_by_hand():
    phrase, head, dependent = np.array([[3.0, 4], [2, 0], [0, 1]])
    found = {
        name: float(measure(phrase, head, dependent))
        for name, measure in compositionality.COMPOSITION_BASED.items()
    }
    expected = {"head": 0.6, "dependent": 0.8, "uniform": 1.4 / 2**0.5, "maxsim": 1, "arith": 0.7}
    expected |= {"geom": 0.48**0.5, "additive": 2 / 5**0.5, "multiplicative": NAN}
    assert found == approx(expected, nan_ok=True)


def test_maxsim_is_the_best_of_all_weights():
    vectors = np.random.default_rng(0).normal(size=(3, 200, 4))
    tried = [compositionality.weighted(*vectors, b) for b in np.linspace(0, 1, 401)]
    assert compositionality.maxsim(*vectors) == approx(np.max(tried, axis=0), abs=1e-3)


def test_ranking_metrics_worked_by_hand():
    scores = np.array([NAN, 5, 4, 3, 2, 1])
    positive = np.array([True, True, False, True, False, False])
    assert ranking.iap(scores, positive) == approx((1 + 2 / 3 + 1 / 2) / 3)
    assert ranking.f_at_median(scores, positive) == approx(2 / 3)
    assert ranking.accuracy_at_median(scores, positive) == approx(2 / 3)


def test_spearman_agrees_with_scipy_and_its_interval_is_seeded():
    from scipy.stats import spearmanr

    one, noise = np.random.default_rng(0).integers(5, size=(2, 60)).astype(float)
    rho = ranking.spearman(one, one + noise)
    assert rho == approx(spearmanr(one, one + noise).statistic)
    first, second = (
        ranking.bootstrap_interval(ranking.spearman, one, one + noise, samples=100) for _ in "12"
    )
    assert first == second
    assert first[0] < rho < first[1]


def test_agreement_agrees_with_nltk():
    from nltk.metrics import AnnotationTask

    items = ["aab", "bbb", "ab-", "cc-", "-ac", "aaa", "b--", "bb-"]
    labels = [[None if label == "-" else label for label in item] for item in items]
    given = [(who, n, x) for n, item in enumerate(labels) for who, x in enumerate(item) if x]
    assert agreement.krippendorffs_alpha(labels) == approx(AnnotationTask(given).alpha())
    both = AnnotationTask([row for row in given if row[0] < 2 and row[1] not in (4, 6)])
    first, second, _ = zip(*labels, strict=True)
    assert agreement.cohens_kappa(first, second) == approx(both.kappa())
    assert agreement.observed_agreement(zip(first, second, strict=True)) == approx(5 / 6)


def test_agreement_needs_shared_items_and_two_labels():
    assert np.isnan(agreement.cohens_kappa(["a", None], [None, "a"]))
    assert np.isnan(agreement.cohens_kappa("aa", "aa"))
    assert np.isnan(agreement.krippendorffs_alpha([]))
