import copy
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from unittest.mock import ANY

import pytest

from dast.evaluate_metric.scoring import PROTOCOLS, ScoringError, score

Json = dict[str, Any]


def service(name: str, *free_text: str, categorical: tuple[str, ...] = ()) -> Json:
    slots = [{"name": slot, "is_categorical": slot in categorical} for slot in (*free_text, *categorical)]
    return {"service_name": name, "slots": slots}


FOOD, OTHER_FOOD, TAXI = "Food_1", "Food_2", "Taxi_1"
SCHEMA = [
    service(FOOD, "time", "city", "dish", categorical=("size",)),
    service(OTHER_FOOD, "time"),
    service(TAXI, "to", "when"),
]


def frame(name: str, intent: str = "NONE", requested: tuple[str, ...] = (), **values: Any) -> Json:
    state = {"active_intent": intent, "requested_slots": list(requested), "slot_values": values}
    return {"service": name, "state": state}


def dialogue(*user_turns: list[Json], identifier: str = "d1", **keys: Any) -> Json:
    turns: list[Json] = []
    for frames in user_turns:
        turns.append({"speaker": "USER", "utterance": "Hi", "frames": frames})
        turns.append({"speaker": "SYSTEM", "utterance": "Yes?"})
    return {"dialogue_id": identifier, "turns": turns, **keys}


def score_one(reference: Json, prediction: Json, protocol: str = "sgd", **options: Any) -> Json:
    return score([reference], [prediction], protocol=protocol, **{"schema": SCHEMA, **options})


def joint_by(groups: Json) -> Json:
    return {name: (group["count"], group["joint_goal_accuracy"]) for name, group in groups.items()}


def test_sgd_gives_every_measure_as_a_mean_over_frames() -> None:
    reference = dialogue(
        [frame(FOOD, "Order", ("dish",), time=["6 pm"], size=["large"])],
        [frame(TAXI, "Ride")],
    )
    prediction = dialogue(
        [frame(FOOD, "Order", ("dish", "city"), time=["7 pm"], size=["large"])],
        [frame(TAXI, "ride", to=["home"])],
    )
    food = {
        "count": 1,
        "joint_goal_accuracy": 0.75,
        "average_goal_accuracy": 1.75 / 2,
        "slot_accuracy": 3.75 / 4,
        "intent_accuracy": 1,
        "requested_slots_f1": 2 / 3,
    }
    taxi = {
        "count": 1,
        "joint_goal_accuracy": 0,
        "slot_accuracy": 0.5,
        "intent_accuracy": 0,
        "requested_slots_f1": 1,
    }
    assert json.loads(json.dumps(score_one(reference, prediction, seen_services=[FOOD]))) == {
        "protocol": "sgd",
        "matcher": "fuzzy (difflib token sort ratio)",
        "dialogues": 1,
        "count": 2,
        "joint_goal_accuracy": 0.375,
        "average_goal_accuracy": 0.875,
        "slot_accuracy": 0.71875,
        "intent_accuracy": 0.5,
        "requested_slots_f1": pytest.approx(5 / 6),
        "by_service": {FOOD: food, TAXI: taxi},
        "by_domain": {"Food": food, "Taxi": taxi},
        "by_slot": ANY,
        "seen": food,
        "unseen": taxi,
        "notes": [],
    }


@pytest.mark.parametrize(
    ("expected", "predicted", "sgd", "exact"),
    [
        pytest.param({"time": ["six", "6 pm"]}, {"time": " 6 PM "}, 1, 1, id="any spelling"),
        pytest.param({"time": ["6 pm"]}, {"time": ["7 pm", "6 pm"]}, 0.75, 0, id="first prediction only"),
        pytest.param({"time": "6 pm", "city": "Rome"}, {"time": "7 pm", "city": "Nome"}, 0.5625, 0, id="product"),
        pytest.param({"size": ["large"]}, {"size": ["Large"]}, 0, 1, id="categorical case"),
        pytest.param({"size": ["large", "big"]}, {"size": ["big"]}, 0, 1, id="categorical second spelling"),
        pytest.param({"city": ["dontcare"]}, {}, 0, 0, id="dontcare counts"),
        pytest.param({}, {"city": ["Rome"]}, 0, 0, id="a value too many"),
        pytest.param({}, {"colour": ["red"]}, 1, 0, id="slot outside the schema"),
        pytest.param({}, {"city": [], "time": None}, 1, 1, id="empty values"),
    ],
)
def test_values_are_judged_by_the_protocol(expected: Json, predicted: Json, sgd: float, exact: float) -> None:
    reference, prediction = dialogue([frame(FOOD, **expected)]), dialogue([frame(FOOD, **predicted)])
    assert score_one(reference, prediction, "sgd")["joint_goal_accuracy"] == sgd
    assert score_one(reference, prediction, "exact")["joint_goal_accuracy"] == exact


def test_sgd_notes_what_it_ignored() -> None:
    prediction = dialogue([frame(FOOD, colour="red"), frame(TAXI, to="home"), frame(OTHER_FOOD)], [])
    result = score_one(dialogue([frame(FOOD)], []), prediction)
    assert joint_by(result["by_service"]) == {FOOD: (1, 1)}
    assert result["notes"] == [
        "Predicted frames with values but no reference frame were ignored: 1.",
        "User turns with no reference frame were not scored: 1.",
        "Slots outside the schema were ignored: Food_1.colour.",
    ]


def test_service_without_slots_has_no_joint_score_under_sgd() -> None:
    chat = dialogue([frame("Chat")])
    result = score_one(chat, chat, schema=service("Chat"))
    assert result["by_service"]["Chat"] == {"count": 1, "intent_accuracy": 1, "requested_slots_f1": 1}


def test_exact_carries_states_forward_on_both_sides() -> None:
    food, taxi = frame(FOOD, city="Rome"), frame(TAXI, to="home")
    sparse, full = dialogue([food], [taxi], []), dialogue([food], [food, taxi], [food, taxi])
    for reference, prediction in ((sparse, full), (full, sparse)):
        result = score_one(reference, prediction, "exact")
        assert (result["protocol"], result["count"], result["joint_goal_accuracy"]) == ("exact", 3, 1)


def test_exact_lets_a_new_frame_replace_the_whole_state() -> None:
    reference = dialogue([frame(FOOD, city="Rome")], [frame(FOOD)])
    assert score_one(reference, dialogue([frame(FOOD, city="Rome")], []), "exact")["joint_goal_accuracy"] == 0.5


def test_exact_holds_the_intent_but_not_the_request() -> None:
    asking = frame(FOOD, "Order", ("dish",))
    result = score_one(dialogue([frame(FOOD)], [asking], [asking], []), dialogue([], [asking], [], []), "exact")
    assert (result["intent_accuracy"], result["requested_slots_f1"]) == (1, 2 / 3)


def test_exact_judges_each_group_on_its_own_services() -> None:
    food, other, taxi = frame(FOOD, city="Rome"), frame(OTHER_FOOD, time="six"), frame(TAXI, to="home")
    references = [dialogue([food], [other], [taxi]), dialogue([taxi], identifier="d2")]
    predictions = [dialogue([taxi], identifier="d2"), dialogue([food], [], [other, frame(TAXI, to="work")])]
    result = score(references, predictions, protocol="exact", schema=SCHEMA, seen_services={FOOD, TAXI})
    assert (result["dialogues"], result["count"], result["joint_goal_accuracy"]) == (2, 4, 0.5)
    assert result["average_goal_accuracy"] == pytest.approx((1 + 1 / 2 + 2 / 3 + 1) / 4)
    assert result["slot_accuracy"] == pytest.approx((1 + 6 / 7 + 6 / 7 + 1) / 4)
    assert joint_by(result["by_service"]) == {FOOD: (3, 1), OTHER_FOOD: (3, 2 / 3), TAXI: (4, 0.75)}
    assert joint_by(result["by_domain"]) == {"Food": (3, 2 / 3), "Taxi": (4, 0.75)}
    assert (result["seen"]["joint_goal_accuracy"], result["unseen"]["joint_goal_accuracy"]) == (0.75, 2 / 3)


def test_exact_counts_a_stray_service_overall_but_in_no_group() -> None:
    prediction = dialogue([frame(FOOD), frame(TAXI, to="home"), frame(OTHER_FOOD)])
    result = score_one(dialogue([frame(FOOD)]), prediction, "exact")
    assert (result["joint_goal_accuracy"], result["slot_accuracy"]) == (0, 4 / 5)
    assert joint_by(result["by_service"]) == {FOOD: (1, 1)}


def test_blank_frames_of_unlisted_services_make_no_group_under_exact() -> None:
    padded = dialogue([frame(FOOD), frame(OTHER_FOOD), frame(TAXI, "Ride")], services=[FOOD])
    assert list(score_one(padded, padded, "exact")["by_service"]) == [FOOD, TAXI]


def test_without_a_schema_every_slot_is_free_text() -> None:
    reference = dialogue([frame(FOOD, size="large")], [frame(FOOD)], [frame(FOOD)])
    prediction = dialogue([frame(FOOD, size="Large")], [frame(FOOD)], [frame(FOOD, colour="red")])
    result = score_one(reference, prediction, schema=None)
    assert result["joint_goal_accuracy"] == 2 / 3
    assert "slot_accuracy" not in {*result, *result["by_service"][FOOD]}
    assert "every slot counts as free text" in result["notes"][0]


@pytest.mark.parametrize(
    ("key", "measure"), [("active_intent", "intent_accuracy"), ("requested_slots", "requested_slots_f1")]
)
def test_measure_is_left_out_only_if_it_is_never_predicted(key: str, measure: str) -> None:
    full, bare = frame(FOOD, "Order", ("dish",)), frame(FOOD)
    del bare["state"][key]
    assert score_one(dialogue([full], [full]), dialogue([full], [bare]))[measure] == 0.5
    result = score_one(dialogue([full]), dialogue([bare]))
    assert measure not in result
    assert key in result["notes"][0]


@pytest.mark.parametrize(("seen", "groups"), [(None, set()), ([], {"unseen"}), ([FOOD], {"seen"})])
def test_empty_seen_and_unseen_groups_have_no_key(seen: list[str] | None, groups: set[str]) -> None:
    chat = dialogue([frame(FOOD)])
    assert score_one(chat, chat, seen_services=seen).keys() & {"seen", "unseen"} == groups


def test_speakers_match_in_any_case_and_assistant_is_the_system() -> None:
    prediction = dialogue([frame(FOOD)])
    prediction["turns"][0]["speaker"], prediction["turns"][1]["speaker"] = "user", "Assistant"
    assert score_one(dialogue([frame(FOOD)]), prediction)["count"] == 1


GOOD = dialogue([frame(FOOD, "Order", ("dish",), city=["Rome"])], services=[FOOD])
SECOND = {**GOOD, "dialogue_id": "d2"}


def with_first_turn(**changes: Any) -> list[Json]:
    return [{**GOOD, "turns": [{**GOOD["turns"][0], **changes}, GOOD["turns"][1]]}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"references": []}, "dev.json: there are no dialogues"),
        ({"predictions": []}, "pred.json: there are no dialogues"),
        ({"predictions": GOOD}, "pred.json: the top level should be a list"),
        ({"predictions": [{}]}, 'pred.json: dialogue number 1: "dialogue_id" is missing'),
        ({"references": [GOOD, SECOND]}, 'pred.json: dialogue "d2": is missing, though it is in dev.json'),
        ({"predictions": [GOOD, SECOND]}, 'pred.json: dialogue "d2": is not in dev.json'),
        ({"predictions": [GOOD, GOOD]}, 'pred.json: dialogue "d1": appears more than once'),
        (
            {"predictions": [dialogue()]},
            'pred.json: dialogue "d1": the number of turns is 0, but dev.json has 2',
        ),
        ({"references": with_first_turn(frames=[])}, "dev.json: no user turn has a labelled frame"),
        (
            {"references": with_first_turn(frames=[{"service": FOOD}])},
            'dev.json: dialogue "d1": turn 1: service "Food_1": "state" is missing',
        ),
        (
            {"schema": service(OTHER_FOOD)},
            'dev.json: dialogue "d1": turn 1: service "Food_1" is not in the schema. Did you mean "Food_2"?',
        ),
        ({"schema": [*SCHEMA, SCHEMA[0]]}, 'schema: service "Food_1": appears more than once'),
        ({"protocol": "fuzzy"}, 'unknown protocol "fuzzy": use "sgd" or "exact"'),
        ({"seen_services": FOOD}, "seen_services should be a list of service names"),
        ({"seen_services": SCHEMA}, "seen_services should be a list of service names"),
    ],
)
def test_unscorable_input_is_refused_with_its_cause(arguments: Json, message: str) -> None:
    arguments = {"references": [GOOD], "predictions": [GOOD], **arguments}
    with pytest.raises(ScoringError) as error:
        score(**arguments, reference_name="dev.json", prediction_name="pred.json")
    assert str(error.value).startswith(message)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"speaker": "SYSTEM"}, "the speaker is the system, but references has the user"),
        ({"speaker": "robot"}, 'the speaker should be "USER" or "SYSTEM", but is "robot"'),
        ({"utterance": "Bye"}, 'the utterance is "Bye", but references has "Hi"'),
        ({"frames": None}, '"frames" is missing'),
        ({"frames": [frame(TAXI)]}, 'no frame for service "Food_1"'),
        ({"frames": [frame(FOOD), frame(FOOD)]}, 'service "Food_1": has more than one frame'),
        (
            {"frames": [frame(FOOD, size=2)]},
            'service "Food_1": slot "size" should be a list of strings, but is 2',
        ),
    ],
)
def test_faulty_turn_is_named_in_the_message(changes: Json, cause: str) -> None:
    with pytest.raises(ScoringError) as error:
        score([GOOD], with_first_turn(**changes))
    assert str(error.value).startswith(f'predictions: dialogue "d1": turn 1: {cause}')


def damaged(value: Any) -> Iterator[Any]:
    """Copies of `value`, each with one part replaced or removed."""
    yield from (None, 1.5, "x", [], {}, [[]])
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for part in damaged(value[key]):
                changed = copy.copy(value)
                changed[key] = part
                yield changed
            shorter = copy.copy(value)
            del shorter[key]
            yield shorter


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_damaged_input_raises_nothing_but_scoring_errors(protocol: str) -> None:
    arguments: Json = {"references": [GOOD], "predictions": [GOOD], "schema": SCHEMA, "seen_services": [FOOD]}
    for name, value in arguments.items():
        for replacement in damaged(value):
            with suppress(ScoringError):
                score(**{**arguments, name: replacement}, protocol=protocol)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("schema", [SCHEMA, None])
def test_each_slot_is_scored_over_its_empty_turns_too(protocol: str, schema: Any) -> None:
    reference = dialogue([frame(TAXI)], *[[frame(TAXI, to="home")]] * 2, [frame(TAXI)])
    prediction = dialogue([frame(TAXI)], [frame(TAXI, to="home")], *[[frame(TAXI, when="six")]] * 2)
    assert score_one(reference, prediction, protocol, schema=schema)["by_slot"] == {
        "Taxi_1/to": {"count": 4, "slot_accuracy": 0.75, "filled": 2, "average_goal_accuracy": 0.5},
        "Taxi_1/when": {"count": 4, "slot_accuracy": 0.5, "filled": 0},
    }


def test_schema_slot_accuracy_counts_the_slots_of_unused_services():
    reference = dialogue([frame(TAXI, to=["the zoo"], when=["noon"])])
    prediction = dialogue([frame(TAXI, to=["the zoo"]), frame(OTHER_FOOD, time=["noon"])])
    result = score_one(reference, prediction, "exact")
    assert (result["slot_accuracy"], result["schema_slot_accuracy"]) == pytest.approx((1 / 3, 5 / 7))
    assert "schema_slot_accuracy" not in score_one(reference, prediction, "exact", schema=None)
