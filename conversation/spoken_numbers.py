"""Reads the one number in a phrase."""

import re
from fractions import Fraction

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_UNIT_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
# number-parser adds up any run of number words, so that "two three" is 5. It gets only well-formed ones.
_SMALL = rf"(?:{_TENS}(?:[ -](?:{_UNITS}))?|{_TEENS}|{_UNITS})\b"
_HUNDREDS = rf"(?:(?:(?:{_SMALL}|a) )?hundred\b(?: (?:and )?{_SMALL})?|{_SMALL})"
_THOUSANDS = rf"(?:(?:(?:{_HUNDREDS}|a) )?thousand\b(?: (?:and )?{_HUNDREDS})?|{_HUNDREDS})"
_CARDINAL = re.compile(rf"\b(?:(?:{_HUNDREDS}|a) million\b(?: (?:and )?{_THOUSANDS})?|{_THOUSANDS}|zero\b)")
_ORDINAL = re.compile(
    rf"\b(?:(?:{_TENS}[ -])?(?:{_UNIT_ORDINALS})|(?:{_TEENS.replace('twelve', 'twelf')}|twentie|thirtie)th)\b"
)

_SCALES = {"k": 10**3, "grand": 10**3, "million": 10**6, "billion": 10**9, "dozen": 12}
_IDIOMS = {
    r"\bhalf(?: a)? dozen\b": "6",
    r"(?:\ba |^)dozen\b": "12",
    r"(?:\ba |^)couple\b(?! of (?:hundred|thousand))|^(?:a pair|both|twice)$": "2",
    r"^(?:(?:a )?single|once|(?:just|only) me)$": "1",
    r"^none$": "0",
    r"^(?:a )?half$": "0.5",
    r"(?<=\d) and a half\b": ".5",
    r"(?<=\d) point (?=\d)": ".",
    r"\b(?:minus|negative) |\u2212": "-",
    r"[$£€¥₹]|\b(?:usd|eur|gbp) ?": "",
}
_AMOUNT = re.compile(
    r"(?:(?:about|around|roughly|approximately|exactly|just|only|for|the|all|(?:party|group|total) of) )*"
    r"(?P<digits>[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?)(?:st|nd|rd|th)?"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?(?P<unit>(?:[ -]?[a-z%°][a-z%°'/ ]*)?)"
)
# After a number, these make it a range, a bound, a sum, a fraction or another magnitude.
_QUALIFIER = re.compile(
    r"\b(?:or|to|and|plus|not|no|more|less|fewer|least|most|max|maximum|minimum|point|half|halves|times"
    r"|(?:quarter|third|fourth|fifth|eighth|tenth|hundred|thousand|million|billion|trillion|lakh|crore|dozen"
    r"|pair|cent)s?|pence|p|m|mn|mil|b|bn|e|something|odd|below|under|over)\b"
)


def with_digits(words: str) -> str:
    """Turns "two thirty" into "2 30". Every ordinal ends in "th", as in "21th"."""
    from number_parser import parse_number, parse_ordinal

    words = _ORDINAL.sub(lambda match: f"{parse_ordinal(match[0].replace('-', ' '), 'en')}th", words)
    return _CARDINAL.sub(
        lambda match: str(parse_number(re.sub("^a ", "one ", match[0].replace("-", " ")), "en")), words
    )


def parse_number(words: str) -> Fraction | None:
    if re.search(rf"\ba (?:{_UNIT_ORDINALS}|tenth)\b", words):
        return None
    # "2 thousand" is a product, which must not become "2 1000".
    words = re.sub(r"(?<=\d) thousand\b", "k", words)
    words = with_digits(words)
    for idiom, replacement in _IDIOMS.items():
        words = re.sub(idiom, replacement, words)
    match = _AMOUNT.fullmatch(words.strip())
    if not match or _QUALIFIER.search(match["unit"]):
        return None
    # Much of the world writes twelve hundred as 1.200.
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", match["digits"]):
        return None
    return Fraction(match["digits"].replace(",", "")) * _SCALES.get(match["scale"], 1)
