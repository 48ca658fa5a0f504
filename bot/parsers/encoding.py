"""Decode a user's file."""

UNICODE_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Left to choose among all encodings, chardet gets a third of short Western files wrong.
_CODE_PAGES = ["cp1252", "cp1251", "cp1254"]  # Western, Cyrillic, Turkish
_NEARLY_WESTERN = ["iso8859-10", "iso8859-14", "hp-roman8"]  # chardet resolves a near tie with these to cp1252


def detect_encoding(data: bytes) -> str | None:
    """Return a Python codec name, or None if `data` is not text."""
    import chardet  # its models are large, and the bot seldom needs them

    candidates = UNICODE_ENCODINGS + _CODE_PAGES + _NEARLY_WESTERN
    return chardet.detect(data, max_bytes=len(data) + 1, include_encodings=candidates, compat_names=False)["encoding"]


def decode_text(data: bytes) -> str | None:
    """Return None if `data` is not text."""
    encoding = detect_encoding(data)
    return data.decode(encoding, errors="replace") if encoding else None
