"""Print the Markdown table of `make bench`."""


def print_header():
    print("| Measure | Figure |\n|---|---|")


def print_row(measure, figure):
    print(f"| {measure} | {figure} |", flush=True)


def format_duration(seconds):
    if seconds >= 1:
        return f"{seconds:.1f} s"
    if seconds >= 1e-4:
        return f"{seconds * 1e3:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds * 1e6:.2f} µs"


def format_megabytes(megabytes):
    return f"{megabytes:,.0f} MB"


def format_ratio(ratio):
    return f"{ratio:,.{2 if ratio < 10 else 0}f}x"


def format_comparison(value, baseline, format_value=format_duration):
    return f"{format_value(value)} against {format_value(baseline)}: {format_ratio(value / baseline)}"
