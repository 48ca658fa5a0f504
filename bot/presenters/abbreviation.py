"""Shorten names to a width, and keep them distinct."""

from collections.abc import Callable, Iterator, Mapping


def abbreviate_names(max_widths: Mapping[str, int], measure_width: Callable[[str], int] = len) -> dict[str, str]:
    """Map each name in `max_widths` to a distinct text within its width. An ellipsis marks each omission."""
    texts: dict[str, str] = {}
    for name, max_width in max_widths.items():
        shared_length = max((_count_shared_prefix(name, other) for other in max_widths if other != name), default=0)
        candidates = (text for text in _generate_candidates(name, shared_length) if text not in texts.values())
        texts[name] = next((text for text in candidates if measure_width(text) <= max_width), f"#{len(texts) + 1}")
    return texts


def _count_shared_prefix(name: str, other: str) -> int:
    return next((index for index, char in enumerate(name) if other[index : index + 1] != char), len(name))


def _generate_candidates(name: str, shared_length: int) -> Iterator[str]:
    """Yield texts in order of preference. Each includes the first character that differs from every other name."""
    yield name
    index = min(shared_length, len(name) - 1)
    for end in range(len(name) - 1, index, -1):
        yield f"{name[:end].rstrip()}…"
    for end in range(len(name), index, -1):
        for head_length in range(index - 1, 0, -1):
            yield f"{name[:head_length].rstrip()}…{name[index:end]}{'…' if end < len(name) else ''}"
