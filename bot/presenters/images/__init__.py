"""PNG images, drawn with Pillow. The font caches are not thread-safe, so draw on one thread at a time."""
