"""Tells how far a long run has come. A short one prints nothing."""

import logging
import sys
from time import monotonic

_QUIET_SECONDS = 2.0
_TERMINAL_SECONDS = 0.2
_LONGEST_LOG_SECONDS = 60.0
_logger = logging.getLogger(__name__)


class Progress:
    """One line that is redrawn on a terminal. In a log, a line at ever longer intervals."""

    # Whether the terminal's last line is ours. There is one terminal, however many runs.
    _is_drawn = False

    def __init__(self, file_count: int) -> None:
        self.documents = self.files = 0
        self._words = 0
        self._file_count = file_count
        self._start = monotonic()
        self._due = _QUIET_SECONDS

    def advance(self, words: int = 0) -> None:
        self._words += words
        seconds = monotonic() - self._start
        if seconds < self._due:
            return
        parts = [f"{seconds // 60:.0f}:{int(seconds % 60):02}", f"{counted(self.documents, 'document')} done"]
        if self._file_count > 1:
            parts.append(f"file {self.files:,} of {self._file_count:,}")
        if self._words:
            parts.append(f"{self._words:,} words ({self._words / seconds:,.0f}/s)")
        if sys.stderr.isatty():
            # Wrapping is off while it is drawn: a wrapped line could not be erased.
            print(f"\r\x1b[?7l{', '.join(parts)}\x1b[K\x1b[?7h", end="", file=sys.stderr, flush=True)
            Progress._is_drawn, self._due = True, seconds + _TERMINAL_SECONDS
        else:
            _logger.info(", ".join(parts))
            self._due = seconds + min(seconds, _LONGEST_LOG_SECONDS)

    @staticmethod
    def erase() -> None:
        """Makes room for a message or a result."""
        if Progress._is_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            Progress._is_drawn = False


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
