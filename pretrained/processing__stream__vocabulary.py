"""The fixed classes that StreamDST's labels, heads and decoder agree on."""

# What can happen to a slot, other than taking a value from the text.
KEEP, CLEAR, SET_DONTCARE = range(3)

ROLE_FEATURES = 9

USER_ACTS = (
    "INFORM",
    "REQUEST",
    "SELECT",
    "AFFIRM",
    "NEGATE",
    "INFORM_INTENT",
    "AFFIRM_INTENT",
    "NEGATE_INTENT",
    "REQUEST_ALTS",
    "THANK_YOU",
    "GOODBYE",
)
