"""The scores of punctuation restoration: equations 17 and 18 of Saetia et al. 2019."""

from collections.abc import Hashable, Mapping

from ..corpora.iwslt import LABELS
from .metrics import Counts

NO_MARK = LABELS[0]


def count_marks[Place: Hashable](
    predicted: Mapping[Place, str], gold: Mapping[Place, str]
) -> dict[str, Counts]:
    """Counts for each mark, `overall` and `two_class`. A place that is left out has no mark."""

    def counts(*labels: str) -> Counts:
        found, wanted = (
            {at for at, x in side.items() if x in labels} for side in (predicted, gold)
        )
        return Counts(len(found & wanted), len(found), len(wanted))

    each = {label.lower(): counts(label) for label in LABELS[1:]}
    return each | {"overall": sum(each.values(), Counts()), "two_class": counts(*LABELS[1:])}
