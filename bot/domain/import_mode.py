"""What an import does if its games seem to correct an earlier import."""

from enum import IntEnum


class ImportMode(IntEnum):
    """The values are encoded in component IDs."""

    DETECT = 0  # change nothing, and return the corrections
    REPLACE = 1
    ADD = 2  # count the earlier games too
