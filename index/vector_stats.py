"""Centre and whiten vectors, so that what all of a tracker's issues share adds no similarity."""

from collections.abc import Sequence

import numpy as np

from index.models.compiled import Vector

# Priors, in issues: a tracker's mean starts at the model's, and a language's at the tracker's.
PRIOR_TRACKER = 6
PRIOR_LANGUAGE = 20
# The whitening is worked out again after this share of the tracker has changed.
STALE_SHARE = 0.05


class VectorStats:
    """Running sums for the mean of each language's vectors, and for their covariance."""

    def __init__(self, usual: Vector) -> None:
        self._usual = usual
        self.counts = np.zeros(2)
        self.sums = np.zeros((2, len(usual)))
        self.squares = np.zeros((len(usual), len(usual)))
        self._whitening = np.eye(len(usual), dtype=np.float32)
        self._whitened_at = 0.0

    def add(self, vectors: Vector, chinese: Sequence[float], sign: int) -> None:
        languages = _languages(chinese).T * sign
        self.counts += languages.sum(axis=1)
        self.sums += languages @ vectors
        self.squares += (vectors.T * sign) @ vectors

    def centred(self, vectors: Vector, chinese: Sequence[float]) -> Vector:
        """Subtract each language's mean, so two issues are not similar just for being Chinese."""
        total = self.sums.sum(axis=0) + PRIOR_TRACKER * self._usual
        overall = total / (self.counts.sum() + PRIOR_TRACKER)
        centres = (self.sums + PRIOR_LANGUAGE * overall) / (self.counts[:, None] + PRIOR_LANGUAGE)
        return np.asarray(vectors - _languages(chinese) @ centres, np.float32)

    def whitening(self) -> Vector:
        """Return a map that damps the directions in which many issues differ, such as topics."""
        count, size = self.counts.sum(), len(self._usual)
        if count > 1 and abs(count - self._whitened_at) > STALE_SHARE * count:
            mean = self.sums.sum(axis=0) / count
            covariance = self.squares / count - np.outer(mean, mean)
            # A covariance from few issues is unreliable, so it is regularised more.
            ridge = (np.trace(covariance) + 1e-3) / size * (1 + 2 * size / count)
            root = np.linalg.cholesky(covariance + ridge * np.eye(size))
            self._whitening = np.linalg.inv(root).T.astype(np.float32)
            self._whitened_at = count
        return self._whitening


def _languages(chinese: Sequence[float]) -> Vector:
    return np.array([(1 - share, share) for share in chinese], np.float32)


def unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-6))
