"""pytorch-crf's layer, with what it lacks: soft and partial labels, and marginals."""

import torch
import torchcrf
from torch import Tensor
from torch.nn import functional


def _log_partition(steps: Tensor) -> Tensor:
    """Sum over all paths of (tags, tags, batch, steps) log-potentials, in log2(steps) rounds."""
    n_tags, _, n_rows, _ = steps.shape
    identity = _identity(n_tags, steps).expand(-1, -1, n_rows, 1)
    while steps.shape[3] > 1:
        if steps.shape[3] % 2:
            steps = torch.cat([steps, identity], dim=3)
        left, right = steps.unflatten(3, (-1, 2)).unbind(4)
        steps = (left[:, :, None] + right[None]).logsumexp(dim=1)
    return steps[0, :, :, 0].logsumexp(dim=0)


def _identity(n_tags: int, like: Tensor) -> Tensor:
    return (torch.eye(n_tags).to(like)[:, :, None, None] - 1) * 1e4


class CRF(torchcrf.CRF):
    """Equation 11. Emissions are (batch, tokens, tags) and masks (batch, tokens)."""

    def __init__(self, n_tags: int) -> None:
        super().__init__(n_tags, batch_first=True)

    def _steps(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """The score of each move onto each token: (from, to, batch, tokens)."""
        last = mask & ~functional.pad(mask[:, 1:], (0, 1))
        own = emissions.permute(2, 0, 1) + self.end_transitions[:, None, None] * last
        first = self.start_transitions.expand_as(self.transitions)[:, :, None]
        later = self.transitions[:, :, None].expand(-1, -1, mask.shape[1] - 1)
        return torch.cat([first, later], dim=2)[:, :, None] + own

    def loss(self, emissions: Tensor, targets: Tensor, mask: Tensor) -> Tensor:
        """Negative log-likelihood, summed over the batch.

        `targets` (batch, tokens, tags) holds a distribution for each labelled token, over which
        the score is averaged, and zeros for each other token, whose tags are summed out.
        """
        steps = self._steps(emissions, mask)
        to = targets.permute(2, 0, 1) * mask
        known = to.sum(dim=0) > 0
        from_, known_before = (functional.pad(x[..., :-1], (1, 0)) for x in (to, known))
        # A labelled token's tags all get its expected score, and share its weight equally.
        share = torch.tensor(self.num_tags).log()
        labelled = torch.where(known, (steps * to).sum(dim=1, keepdim=True) - share, steps)
        expected = (labelled * from_[:, None]).sum(dim=0, keepdim=True)
        labelled = torch.where(known_before, expected, labelled)
        both = torch.cat([steps, labelled], dim=2)
        both = torch.where(mask.repeat(2, 1), both, _identity(self.num_tags, steps))
        everything, wanted = _log_partition(both).chunk(2)
        return (everything - wanted).sum()

    def marginals(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """Each tag's probability at each token, which is the gradient of the log-partition."""
        with torch.enable_grad():
            emissions = emissions.detach().requires_grad_()
            steps = self._steps(emissions, mask)
            steps = torch.where(mask, steps, _identity(self.num_tags, steps))
            return torch.autograd.grad(_log_partition(steps).sum(), emissions)[0]
