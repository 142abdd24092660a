"""What reading or writing labelled data has to report, each with its file and record."""

import logging
from collections import defaultdict

from thingraph.errors import InputError

logger = logging.getLogger(__name__)

_SHOWN_OF_A_KIND = 10
_SHOWN_FAULTS = 50


class Notes:
    """A fault is a label that cannot be right. A remark is one that a stated rule deals with."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.remarks: defaultdict[str, list[str]] = defaultdict(list)

    def fault(self, place: str, problem: str) -> None:
        self.faults.append(f"{place}: {problem}")

    def remark(self, place: str, rule: str, detail: str = "") -> None:
        self.remarks[rule].append(f"{place}: {detail}" if detail else place)

    def report(self, *, skip_faults: bool = False) -> None:
        """Logs everything so far, and forgets it. Unless they are to be skipped, faults raise an error."""
        faults, remarks = self.faults, self.remarks
        self.faults, self.remarks = [], defaultdict(list)
        for rule, places in remarks.items():
            logger.warning("%s: %d", rule, len(places))
            for place in places[:_SHOWN_OF_A_KIND]:
                logger.warning("  %s", place)
            if len(places) > _SHOWN_OF_A_KIND:
                logger.warning("  and %d more", len(places) - _SHOWN_OF_A_KIND)
        shown = faults if skip_faults else faults[:_SHOWN_FAULTS]
        for fault in shown if skip_faults else shown[:-1]:
            logger.warning("%s", fault)
        if faults and skip_faults:
            logger.warning("faulty labels left out: %d", len(faults))
        elif faults:
            count = f"{len(faults):,} faults in all; " if faults[1:] else ""
            raise InputError(f"{shown[-1]} ({count}--skip-faults goes on without faulty labels)")
