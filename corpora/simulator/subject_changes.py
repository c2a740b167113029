"""Words a script's opening request as a change of subject."""

import re
from random import Random

from . import wording
from .text import fill, plain

_LINKED_SHARE = 0.5
_GREETING = re.compile(r"^(?:hi there|hi|hiya|hello|heya?|good (?:morning|afternoon|evening))[,.!]? +(?=\S)", re.I)


def as_change_of_subject(request: str, rng: Random) -> str:
    """Served and unserved requests both pass through here, so that only their topic tells them apart."""
    request = _GREETING.sub("", request)
    if rng.random() < _LINKED_SHARE:
        return plain(fill(rng.choice(wording.NEXT_TOPIC + wording.SUSPENSION), request))
    return request
