"""Pairs each reference dialogue with its prediction, and refuses anything that does not line up."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from .reading import Dialogue, Schema, ScoringError, quote, read_dialogues

Pair = tuple[Dialogue, Dialogue]  # the reference, then the prediction


def pair_dialogues(references: object, predictions: object, reference_name: str, prediction_name: str) -> list[Pair]:
    expected = read_dialogues(references, reference_name)
    if not expected:
        raise ScoringError(f"{reference_name}: there are no dialogues to score")
    if not any(turn.frames for dialogue in expected.values() for turn in dialogue.turns):
        raise ScoringError(f"{reference_name}: no user turn has a labelled frame to score against")
    predicted = read_dialogues(predictions, prediction_name)
    if not predicted:
        raise ScoringError(f"{prediction_name}: there are no dialogues to score")
    _refuse_unpaired(expected, predicted, prediction_name, f"is missing, though it is in {reference_name}")
    _refuse_unpaired(predicted, expected, prediction_name, f"is not in {reference_name}")
    pairs = [(reference, predicted[identifier]) for identifier, reference in expected.items()]
    for reference, prediction in pairs:
        _check_turns(reference, prediction, reference_name)
    return pairs


def check_services(reference: Dialogue, schema: Schema) -> None:
    """Every service that the reference names has to be in the schema."""
    named = [(turn.place, service) for turn in reference.turns for service in turn.frames]
    named += [(reference.place, service) for service in sorted(reference.services)]
    for place, service in named:
        if service not in schema:
            hint = "".join(f". Did you mean {quote(name)}?" for name in get_close_matches(service, schema, 1))
            raise ScoringError(f"{place}: service {quote(service)} is not in the schema{hint}")


def _refuse_unpaired(ids: Iterable[str], others: Mapping[str, Dialogue], source: str, cause: str) -> None:
    if unpaired := [identifier for identifier in ids if identifier not in others]:
        more = f" (the same goes for {len(unpaired) - 1} more)" if len(unpaired) > 1 else ""
        raise ScoringError(f"{source}: dialogue {quote(unpaired[0])}: {cause}{more}")


def _check_turns(reference: Dialogue, prediction: Dialogue, reference_name: str) -> None:
    if len(prediction.turns) != len(reference.turns):
        raise ScoringError(
            f"{prediction.place}: the number of turns is {len(prediction.turns)}, "
            f"but {reference_name} has {len(reference.turns)}"
        )
    for expected, predicted in zip(reference.turns, prediction.turns, strict=True):
        if predicted.speaker != expected.speaker:
            raise ScoringError(
                f"{predicted.place}: the speaker is the {predicted.speaker}, "
                f"but {reference_name} has the {expected.speaker}"
            )
        if predicted.utterance != expected.utterance:
            raise ScoringError(
                f"{predicted.place}: the utterance is {quote(predicted.utterance)}, "
                f"but {reference_name} has {quote(expected.utterance)}"
            )
