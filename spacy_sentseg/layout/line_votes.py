"""Let the line breaks of a paragraph speak for each other.

The network judges each break by its own words. But a page is wrapped, or has one item a line,
for many lines together, so the breaks nearby are evidence too.
"""

REACH = 6
"""This many breaks on each side have a vote."""
_FEWEST = 6
"""With this many votes, a majority of cuts makes a cut certain."""
_LEAST_WEIGHT = 0.06
"""Sentences do end at wraps, so a sure one must outweigh any number of votes."""


def pool(chances: list[float]) -> list[float]:
    """The chance of a cut at each of a run of line breaks, given the chances at the others."""
    pooled = []
    for index, chance in enumerate(chances):
        others = chances[max(0, index - REACH) : index] + chances[index + 1 : index + 1 + REACH]
        share = (sum(others) + 0.5) / (len(others) + 1)
        if share > 0.5 and len(others) >= _FEWEST:
            chance = 1.0
        elif share < 0.5:
            odds = max((share / (1 - share)) ** 2, _LEAST_WEIGHT)
            chance = round(chance * odds / (chance * odds + 1 - chance), 4)
        pooled.append(chance)
    return pooled
