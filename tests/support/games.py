"""Games for tests, made and scored without the package under test."""

from hypothesis import strategies as st

G137 = "X -/ X 5- 8/ 9- X 81 1- 4/X"
G140 = "62 71 X 9- 8/ X X 35 72 5/8"
G90 = "9- 9- 9- 9- 9- 9- 9- 9- 9- 9-"
G300 = "X X X X X X X X X X X X"

FRAMES = [(10,)] + [(a, b) for a in range(10) for b in range(11 - a)]
TENTHS = (
    [frame for frame in FRAMES if sum(frame) < 10]
    + [(a, 10 - a, fill) for a in range(10) for fill in range(11)]
    + [(10, 10, fill) for fill in range(11)]
    + [(10, *frame) for frame in FRAMES[1:]]
)


def compute_reference_total(pins):
    total = index = 0
    for _ in range(10):
        if pins[index] == 10:
            total, index = total + sum(pins[index : index + 3]), index + 1
        else:
            total, index = (
                total + sum(pins[index : index + (3 if sum(pins[index : index + 2]) == 10 else 2)]),
                index + 2,
            )
    return total


def flatten_pins(frames):
    return [pins for frame in frames for pins in frame]


def format_frames(frames, miss="-", separator=" "):
    groups = []
    for frame in frames:
        marks, previous_pins = "", None
        for pins in frame:
            if previous_pins is None:
                marks, previous_pins = marks + ("X" if pins == 10 else str(pins or miss)), None if pins == 10 else pins
            else:
                marks, previous_pins = marks + ("/" if previous_pins + pins == 10 else str(pins or miss)), None
        groups.append(marks)
    return separator.join(groups)


def generate_frames(rng):
    """A game by a bowler of random skill."""
    skill = rng.random() * 0.6

    def choose_frame(frames):
        return rng.choice([f for f in frames if f[0] == 10] if rng.random() < skill else frames)

    return [choose_frame(FRAMES) for _ in range(9)] + [choose_frame(TENTHS)]


frames_strategy = st.builds(
    lambda nine, tenth: [*nine, tenth],
    st.lists(st.just((10,)) | st.sampled_from(FRAMES), min_size=9, max_size=9),
    st.sampled_from(TENTHS),
)
