"""Select one page of a list."""

import math
from typing import NamedTuple


class ResultPage(NamedTuple):
    page_index: int
    page_count: int
    item_slice: slice


def paginate(item_count: int, page_size: int, requested_index: int) -> ResultPage:
    """An index past the end, as from an old button, selects the last page."""
    page_count = max(1, math.ceil(item_count / page_size))
    page_index = min(requested_index, page_count - 1)
    return ResultPage(page_index, page_count, slice(page_index * page_size, (page_index + 1) * page_size))
