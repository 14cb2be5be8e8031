"""Several systems on several test sets."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from ..corpora.passage import Passage
from .bootstrap import Interval, f1_intervals
from .metrics import Counts
from .presentations import SAT_SKIP_EVERY, remove_spaces, sat_text
from .scoring import System, score_blocks


@dataclass(frozen=True)
class Result:
    """One system's counts on each set. The intervals are there if they were asked for."""

    counts: dict[str, Counts]
    intervals: dict[str, Interval]
    mean_interval: Interval | None

    @property
    def mean_f1(self) -> float:
        return fmean(counts.f1 for counts in self.counts.values())

    def to_dict(self) -> dict[str, Any]:
        sets = {
            name: {
                "precision": counts.precision,
                "recall": counts.recall,
                "f1": counts.f1,
                "f1_interval": self.intervals.get(name),
                **asdict(counts),
            }
            for name, counts in self.counts.items()
        }
        return {"mean_f1": self.mean_f1, "mean_f1_interval": self.mean_interval, "sets": sets}


def evaluate(
    systems: Mapping[str, System],
    sets: Mapping[str, Sequence[Passage]],
    *,
    use_intervals: bool = False,
    use_sat_protocol: bool = False,
    spaces_removed: float = 0.0,
    only_unspaced: bool = False,
    seed: int = 0,
) -> dict[str, Result]:
    """Each system's result. All of them get the same texts and the same resamples."""
    prepared = {}
    for name, passages in sets.items():
        if any(passage.partial for passage in passages):
            raise ValueError(f"{name} is only partly labelled, so it cannot be scored")
        if not any(passage.boundaries for passage in passages):
            raise ValueError(f"{name} has no boundary to find: no passage has two sentences")
        if use_sat_protocol:
            passages = [sat_text(passage) for passage in passages]
        prepared[name] = remove_spaces(passages, spaces_removed, seed=seed)

    skip_every = SAT_SKIP_EVERY if use_sat_protocol else None
    results = {}
    for name, system in systems.items():
        blocks = [
            score_blocks(system, p, skip_every=skip_every, only_unspaced=only_unspaced)
            for p in prepared.values()
        ]
        counts = dict(zip(sets, (sum(b, Counts()) for b in blocks), strict=True))
        if use_intervals:
            intervals, mean_interval = f1_intervals(blocks, seed=seed)
            results[name] = Result(counts, dict(zip(sets, intervals, strict=True)), mean_interval)
        else:
            results[name] = Result(counts, {}, None)
    return results
