"""Distributions of points, each packed into one integer with a 64-bit fixed-point field per point count.

Adding points is then one shift, and weighting or convolving is one multiplication. That is several times faster
than a loop over a list of floats. Truncation changes a probability by less than one in a million.
"""

import struct
from collections.abc import Iterable

from scoring.rules import PERFECT_SCORE

type PackedDistribution = int

_FIELD_BITS = 64
_VALUE_BITS = 34  # the fractional bits of a field
_WEIGHT_BITS = 29  # the fractional bits of a multiplier, so that a product fits in a field
_WEIGHT_SCALE = 2**_WEIGHT_BITS
_MAX_FIELD_COUNT = 3 * PERFECT_SCORE + 1  # a series
# After a right shift, this clears the bits that each field received from the next one.
_FIELD_MASK = int.from_bytes(struct.pack("<Q", 2 ** (_FIELD_BITS - _WEIGHT_BITS) - 1) * _MAX_FIELD_COUNT, "little")

CERTAIN_ZERO: PackedDistribution = 1 << _VALUE_BITS


def mix_distributions(
    weights: Iterable[float], distributions: Iterable[PackedDistribution], added_points: Iterable[int]
) -> PackedDistribution:
    """Return the weighted sum of `distributions`, each shifted by its `added_points`. `weights` must sum to 1."""
    weighted_sum = 0
    for weight, distribution, points in zip(weights, distributions, added_points, strict=True):
        weighted_sum += (int(weight * _WEIGHT_SCALE) * distribution) << (points * _FIELD_BITS)
    return (weighted_sum >> _WEIGHT_BITS) & _FIELD_MASK


def convolve_distributions(first: PackedDistribution, second: PackedDistribution) -> PackedDistribution:
    """Return the distribution of the sum of two independent point counts."""
    weights = (second >> (_VALUE_BITS - _WEIGHT_BITS)) & _FIELD_MASK
    return ((first * weights) >> _WEIGHT_BITS) & _FIELD_MASK


def unpack_distribution(distribution: PackedDistribution, field_count: int) -> list[float]:
    """Return the probabilities of 0 to `field_count` - 1 points."""
    fields = struct.unpack(f"<{field_count}Q", distribution.to_bytes(field_count * _FIELD_BITS // 8, "little"))
    field_sum = sum(fields)
    return [field / field_sum for field in fields]
