"""A live conversation."""

from ..processing.dialogue import Speaker, Turn
from ..processing.errors import InputError
from ..processing.state import State
from ..tracking.session import Session


class Conversation:
    """Keeps its own history, so each turn is one call. Get one from `Tracker.start`."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def state(self) -> State:
        """The state after the latest user turn."""
        return self._session.state

    def system(self, utterance: str) -> None:
        """Records what the system said. The state changes only when the user answers."""
        self._say("SYSTEM", utterance)

    def user(self, utterance: str) -> State:
        """Reads what the user said, and returns the new state.

        >>> chat.user("a large one to 12 Elm St")["Pizza"].slot_values
        {'size': 'large', 'address': '12 Elm St'}
        """
        self._say("USER", utterance)
        return self.state

    def _say(self, speaker: Speaker, utterance: str) -> None:
        if not isinstance(utterance, str):
            raise InputError(f"an utterance should be text, but this is {type(utterance).__name__}.")
        self._session.advance([Turn(speaker, utterance)])
