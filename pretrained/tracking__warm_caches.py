"""Bounds the memory that the caches of all an engine's conversations take together."""

from threading import Lock
from weakref import WeakKeyDictionary

from .modeling_dast__stream__memory import HistoryCache


class Loan:
    """A session's cache, which becomes None if it is taken back."""

    def __init__(self, cache: HistoryCache | None = None) -> None:
        self.cache = cache


class WarmCaches:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        # From the oldest to the newest. A loan leaves by itself once no session holds it.
        self._sizes: WeakKeyDictionary[Loan, int] = WeakKeyDictionary()
        self._lock = Lock()

    def lend(self, cache: HistoryCache) -> Loan:
        """Takes back the caches that have been idle longest, until this one fits."""
        loan, size = Loan(cache), cache.bytes
        with self._lock:
            older = list(self._sizes.items())
            excess = size + sum(held for _, held in older) - self._max_bytes
            for idle, held in older:
                if excess <= 0:
                    break
                idle.cache = None
                del self._sizes[idle]
                excess -= held
            self._sizes[loan] = size
        return loan
