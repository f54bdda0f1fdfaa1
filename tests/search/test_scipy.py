"""bow-distance against SciPy, POT and formulas in NumPy, on seeded random input."""

import os
import subprocess
from pathlib import Path

import numpy as np
import ot
import pytest
from scipy import stats
from scipy.spatial import distance

PROGRAM = Path(os.environ.get("BOW_BIN", Path(__file__).parents[2] / "build" / "bin")) / "bow-distance"

SIGNED = {
    "l1": distance.cityblock,
    "l2": distance.euclidean,
    "chebyshev": distance.chebyshev,
    "cosine": distance.cosine,
    "pearson": distance.correlation,
    "hamming": lambda a, b: distance.hamming(a, b) * len(a),
    "jaccard": lambda a, b: distance.jaccard(a != 0, b != 0),
}
HISTOGRAM = {
    "intersection": lambda a, b: 1 - np.minimum(a, b).sum() / min(a.sum(), b.sum()),
    "chi2": lambda a, b: ((a - b)[a + b > 0] ** 2 / (a + b)[a + b > 0]).sum() / 2,
    "kl": stats.entropy,
}


@pytest.fixture
def measure(tmp_path):
    def run(a, b, metric, *options, matrix=None):
        np.savetxt(tmp_path / "a.txt", a)
        np.savetxt(tmp_path / "b.csv", b, delimiter=",")
        if matrix is not None:
            np.savetxt(tmp_path / "m.txt", matrix)
            options += ("--matrix", "m.txt")
        command = [PROGRAM, "a.txt", "b.csv", "--metric", metric, *options]
        return pytest.approx(float(subprocess.check_output(command, cwd=tmp_path)), rel=1e-5, abs=0)

    return run


def sparse_pair(length):
    random = np.random.default_rng(length)
    pair = random.normal(size=(2, length)) * 10.0 ** random.integers(-6, 6)
    pair[:, 3:] *= random.random((2, length - 3)) < 0.7
    return pair


@pytest.mark.parametrize("metric", SIGNED)
def test_measures_of_any_vectors_equal_scipy(measure, metric):
    for length in (3, 37, 1000):
        a, b = sparse_pair(length)
        assert measure(a, b, metric) == SIGNED[metric](a, b)


@pytest.mark.parametrize("metric", HISTOGRAM)
def test_measures_of_histograms_equal_their_formulas(measure, metric):
    for length in (5, 37, 1000):
        a, b = abs(sparse_pair(length))
        assert measure(a, b, metric) == HISTOGRAM[metric](a, b)
        b += b.mean()
        assert measure(a, b, metric) == HISTOGRAM[metric](a, b)


@pytest.mark.parametrize("p", [0.5, 1, 2.5, 3, 12])
def test_minkowski_of_any_order_equals_scipy(measure, p):
    a, b = sparse_pair(50)
    assert measure(a, b, "minkowski", "--p", str(p)) == distance.minkowski(a, b, p)


@pytest.mark.parametrize("length", [3, 50])
def test_quadratic_forms_equal_scipy(measure, length):
    a, b = sparse_pair(length)
    matrix = np.cov(np.random.default_rng(1).normal(size=(length, length + 5)))
    assert measure(a, b, "quadratic", matrix=matrix) == distance.mahalanobis(a, b, matrix)
    assert measure(a, b, "mahalanobis", matrix=matrix) == distance.mahalanobis(a, b, np.linalg.inv(matrix))


@pytest.mark.parametrize(
    ("m", "n", "dimensions"), [(1, 1, 1), (4, 3, 3), (16, 30, 2), (40, 7, 5), (220, 200, 3)]
)
@pytest.mark.parametrize("ratio", [1, 0.3, 50])
def test_emd_equals_pot_with_equal_and_unequal_weights(measure, m, n, dimensions, ratio):
    random = np.random.default_rng(m)
    a, b = random.random((m, dimensions + 1)), random.random((n, dimensions + 1))
    b[:, 0] *= ratio * a[:, 0].sum() / b[:, 0].sum()
    # A cluster that costs nothing to reach takes the surplus.
    surplus = a[:, 0].sum() - b[:, 0].sum()
    costs = np.pad(distance.cdist(a[:, 1:], b[:, 1:]), (0, 1))
    work = ot.emd2(np.r_[a[:, 0], max(0, -surplus)], np.r_[b[:, 0], max(0, surplus)], costs)
    assert measure(a, b, "emd") == work / min(a[:, 0].sum(), b[:, 0].sum())


def compare_texts(folder, a, b, *options):
    for name, text in (("a.csv", a), ("b.csv", b), ("m.csv", ",0,1\n0,4,0\n1,0,9\n")):
        (folder / name).write_text(text, encoding="utf-8")
    command = [PROGRAM, "a.csv", "b.csv", "--metric", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("a", "b", "options", "expected"),
    [
        ("1.500;2,5;7", "800;2,5;7", ["l1"], 700),
        ("1\u00a0500;2,5;7", "2\u00a0600;2,5;7", ["l1"], 1100),
        (",0\n0,5\n1,0\n2,0\n", "[1] 5 0 2\n", ["l1"], 2),
        (",0,1\n0,1,1\n", '"","x"\n"1",3\n"2",2\n', ["quadratic", "--matrix", "m.csv"], 5),
        (",0,1\n0,0.5,0\n1,0.5,2\n", "     [,1] [,2]\n[1,]    1    7\n", ["emd"], 6),
        ("1 0 0", "1 3 4", ["emd"], 5),
    ],
)
def test_saved_files_give_the_right_distance_without_a_note(tmp_path, a, b, options, expected):
    result = compare_texts(tmp_path, a, b, *options)
    assert (result.returncode, result.stderr) == (0, "")
    assert float(result.stdout) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("a", "b", "metric", "cause"),
    [
        ("5,3,4,", ",5,3,4", "l1", "b.csv, line 1: ',5,3,4' has no number in cell 1"),
        ("5\t3\t4\t", "\t5\t3\t4", "l1", "has no number in cell 1"),
        ("1.500;7", "800;7", "l1", "a.csv, line 1: '1.500' may be 1.5 or 1500"),
        ("5 0 0", "1 0 4", "emd", "the one row of a.csv may be a histogram"),
    ],
)
def test_ambiguous_files_are_refused(tmp_path, a, b, metric, cause):
    result = compare_texts(tmp_path, a, b, metric)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
