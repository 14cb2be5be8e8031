"""When a stream asks the network, and how sure it must be. Lengths count visible characters."""

LOOK_AHEAD = 64
MAX_LOOK_AHEAD = 1024
SLACK = 16
"""A sentence comes no later than this after its look-ahead, which is a multiple of this."""

STEP = 15
"""The network is asked this long after a space or a mark, and this often while in doubt."""
IDLE_STEP = 32
"""And this often otherwise, since a sentence may start with nothing to show it."""
MIN_AHEAD = 5
"""No place is judged on less. So no rule decides by the last word, which may be unfinished."""
QUOTE_AHEAD = 24
"""The same after a quotation, where the rules look for the words that say who spoke."""

SURE = 0.8
"""What a cut would need with no look-ahead. It falls to the threshold, fastest at first."""
HOPELESS = 0.6
"""A place under this share of the threshold is in no doubt."""


def needed(ahead: int, threshold: float, look_ahead: int) -> float:
    """The probability that makes a cut, at a place that so many characters have followed."""
    return threshold + max(0, SURE - threshold) * max(0, 1 - ahead / look_ahead) ** 1.5
