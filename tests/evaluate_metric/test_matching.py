import pytest

from dast.evaluate_metric.matching import fuzzy_match


@pytest.mark.parametrize(
    ("reference", "prediction", "expected"),
    [
        pytest.param("6 pm", "7 pm", 0.75, id="three characters of four"),
        pytest.param("abc", "abd", 0.67, id="rounded to hundredths"),
        pytest.param("Elm St.", "st,  ELM", 1.0, id="order, case and punctuation"),
        pytest.param("a_b", "a b", 0.67, id="underscore is a letter"),
        pytest.param("café", "caf", 1.0, id="latin-1 is dropped"),
        pytest.param("東京", "京都", 0.5, id="other scripts are kept"),
        pytest.param("?", "!", 1.0, id="both empty once cleaned"),
        pytest.param("six", "", 0.0, id="one empty"),
        pytest.param("tide", "diet", 0.25, id="greedy match of t"),
        pytest.param("diet", "tide", 0.5, id="greedy match of d then e"),
    ],
)
def test_fuzzy_match_follows_the_official_rules(reference: str, prediction: str, expected: float) -> None:
    assert fuzzy_match(reference, prediction) == expected
