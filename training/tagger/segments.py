"""Sums over groups of rows, where `owners` gives each row's group."""

from torch import Tensor


def total(values: Tensor, owners: Tensor, size: int) -> Tensor:
    return values.new_zeros(size, *values.shape[1:]).index_add(0, owners, values)


def logsumexp(values: Tensor, owners: Tensor, size: int) -> Tensor:
    top = values.new_full((size,), -1e4).scatter_reduce(0, owners, values.detach(), "amax")
    return top + total((values - top[owners]).exp(), owners, size).clamp_min(1e-30).log()
