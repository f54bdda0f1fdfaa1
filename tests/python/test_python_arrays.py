import cv2
import faiss
import numpy as np
import pytest
from python_support import BOX, SAMPLES, command
from scipy.spatial import distance as scipy_distance
from scipy.stats import wasserstein_distance

import bow

GREY = cv2.imread(str(SAMPLES / "graf1.png"), cv2.IMREAD_GRAYSCALE)


def test_sift_finds_and_describes_what_opencv_does():
    points, theirs = cv2.SIFT_create(contrastThreshold=0.04).detectAndCompute(GREY, None)
    keypoints, descriptors = bow.sift(GREY, contrast=0.04, max_features=16384)
    assert keypoints.shape == (len(descriptors), 5)
    rooted = 512 * np.sqrt(theirs / theirs.sum(axis=1, keepdims=True))
    nearest = scipy_distance.cdist(rooted[::5], descriptors).argmin(axis=1)
    gaps = np.linalg.norm(
        np.array([point.pt for point in points[::5]]) + 0.5 - keypoints[nearest, :2], axis=1
    )
    assert np.mean(gaps < 1.5) > 0.75


def test_sift_reports_full_size_pixels_whatever_it_reduced():
    keypoints = bow.sift(GREY, max_side=200, max_features=100).keypoints
    assert len(keypoints) == 100
    assert 600 < keypoints[:, 0].max() < GREY.shape[1]
    np.testing.assert_array_equal(bow.sift(BOX).descriptors, bow.sift(cv2.imread(str(BOX), 0)).descriptors)


def test_sift_of_a_blank_is_empty():
    assert [array.shape for array in bow.sift(np.zeros((1, 50), np.uint8))] == [(0, 5), (0, 128)]


@pytest.mark.parametrize("dimension", [2, 7, 128, 301])
@pytest.mark.parametrize(
    ("kind", "scale", "offset"), [("f4", 1e-3, 0), (">f8", 5, -1e9), ("i4", 300, 0), ("u1", 20, 128)]
)
def test_kmeans_is_as_tight_as_faiss_on_any_numbers(dimension, kind, scale, offset):
    points = (np.random.default_rng(dimension).normal(size=(3000, dimension)) * scale + offset).astype(kind)
    centroids, labels, distortion = bow.kmeans(points, 20, iterations=25)
    means = np.array([points[labels == label].mean(axis=0, dtype=float) for label in range(20)])
    np.testing.assert_allclose(centroids, means, rtol=1e-6 if offset >= 0 else 0, atol=scale * 1e-4)
    assert distortion == pytest.approx(((points - means[labels]) ** 2).sum(axis=1).mean(), rel=1e-4)
    centred = (points.astype(float) - offset).astype(np.float32)
    peer = faiss.Kmeans(dimension, 20, niter=25)
    peer.train(centred)
    assert distortion < peer.assign(centred)[0].mean() * (1.06 if dimension == 2 else 1.02)


def test_kmeans_follows_the_seed_and_not_strides_or_threads():
    points = np.random.default_rng(0).random((5000, 20))[::-1, ::2]
    labels = bow.kmeans(points, 30, seed=1).labels
    np.testing.assert_array_equal(bow.kmeans(points.copy(), 30, seed=1, threads=1).labels, labels)
    assert (bow.kmeans(points, 30, seed=2).labels != labels).any()


def test_kmeans_takes_points_that_are_all_alike():
    centroids, _, distortion = bow.kmeans(np.full((10, 3), 2.5), 2)
    assert (centroids.tolist(), distortion) == ([[2.5] * 3] * 2, 0)


def test_kmeans_warns_when_a_far_point_hides_the_rest():
    points = np.random.default_rng(0).random((500, 4))
    points[0] = 1e6
    with pytest.warns(RuntimeWarning, match="8-bit"):
        bow.kmeans(points, 5)


@pytest.mark.parametrize(
    ("points", "k", "error", "words"),
    [
        (np.ones(5), 2, ValueError, "shape"),
        (np.ones((5, 0)), 2, ValueError, "empty"),
        (np.ones((5, 2), complex), 2, TypeError, "real numbers"),
        (np.ones((5, 2)), 6, ValueError, "from 1 to 5"),
        (np.ones((5, 2)), 1.5, ValueError, "whole number"),
        (np.ones((5, 9000)), 2, ValueError, "8192"),
        ([[1, 2], [np.nan, 3]], 1, ValueError, "finite"),
    ],
)
def test_kmeans_refuses_what_it_cannot_cluster(points, k, error, words):
    with pytest.raises(error, match=words):
        bow.kmeans(points, k)


def test_distances_of_arrays_are_scipys(tmp_path):
    a, b = np.random.default_rng(0).random((6, 2)).T
    covariance = np.eye(6) + 0.3
    np.savetxt(tmp_path / "b.txt", b)
    assert bow.distance(list(a), b, "minkowski", p=4) == pytest.approx(scipy_distance.minkowski(a, b, 4))
    expected = scipy_distance.mahalanobis(a, b, np.linalg.inv(covariance))
    for second in (b, tmp_path / "b.txt"):
        assert bow.distance(a, second, "mahalanobis", matrix=covariance) == pytest.approx(expected)
    signatures = [np.column_stack([np.ones(6), values]) for values in (a, b)]
    assert bow.distance(*signatures, "emd") == pytest.approx(wasserstein_distance(a, b), rel=1e-4)
    with pytest.raises(ValueError, match="must be a vector"):
        bow.distance(covariance, covariance, "l2")


def test_the_distance_of_photos_is_the_commands():
    other = SAMPLES / "graf1.png"
    (printed,) = command("bow-distance", BOX, other, "--metric", "chi2", "--features", "texture")
    for first in (BOX, BOX.read_bytes(), cv2.imread(str(BOX), 0)):
        assert bow.distance(first, other, "chi2", features="texture") == pytest.approx(printed, rel=1e-5)
