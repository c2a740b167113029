import json
from dataclasses import replace
from random import Random

import pytest
from samples import DIALOGUES, OFFER_ACCEPTED, SCHEMA, SERVICES, talk, write_corpus

import dast
from dast.processing.stream.calibration import Calibration
from dast.training.calibration import Observation, calibration_error, fit, observe


def test_the_error_is_the_gap_in_each_bin_weighed_by_its_size():
    observations = [Observation(0.95, True), Observation(0.95, False), Observation(1.0, True), Observation(0.25, True)]
    assert calibration_error(observations) == pytest.approx((0.9 + 0.75) / 4)


def test_fitting_recovers_a_known_overconfidence():
    rng, truth = Random(0), Calibration(0.5, -0.4)
    confidences = [rng.betavariate(3, 0.6) for _ in range(5000)]
    fitted = fit([Observation(confidence, rng.random() < truth.confidence(confidence)) for confidence in confidences])
    assert fitted == pytest.approx(truth, abs=0.1)


def test_a_value_is_observed_once_at_the_turn_that_sets_it(checkpoint):
    assert [o.is_right for o in observe(dast.load(checkpoint()), DIALOGUES[2:3], SCHEMA)] == [True]


def test_calibrating_lowers_undeserved_confidence_and_changes_no_value(dast_command, checkpoint, tmp_path):
    copies = [replace(OFFER_ACCEPTED, dialogue_id=str(number)) for number in range(20)]
    data = write_corpus(tmp_path / "dev", copies)
    (data / "dialogues_001.json").write_text(
        json.dumps([d.to_dict() for d in copies]).replace('["Blue Boar"]', '["x"]')
    )
    run = dast_command("calibrate", data, "--model", checkpoint(), "--output", tmp_path / "fitted")
    assert run.returncode == 0, run.stderr
    before, after = (
        talk(dast.load(folder).start(SERVICES), OFFER_ACCEPTED.turns)[-1]["Inn"]
        for folder in (checkpoint(), tmp_path / "fitted")
    )
    assert after.slot_values == before.slot_values
    assert after.values["name"].confidence < before.values["name"].confidence - 0.05
    assert run.stdout.endswith(dast_command("calibrate", data, "--model", tmp_path / "fitted").stdout)


@pytest.mark.parametrize(("kind", "message"), [("stream-dst", "needs 50 or more"), ("da-dst", "only stream-dst")])
def test_what_cannot_be_fitted_is_refused(dast_command, checkpoint, tmp_path, kind, message):
    data, output = write_corpus(tmp_path / "dev"), tmp_path / "fitted"
    assert message in dast_command("calibrate", data, "--model", checkpoint(kind), "--output", output).stderr
    assert not output.exists()
