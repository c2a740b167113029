"""The fixed classes that the labels, heads and decoders of DA-DST and SM-DST agree on."""

# DA-DST's statuses are the first three, and SM-DST's operations are all seven.
NONE, SET_DONTCARE, SPAN, TRUE, FALSE, REFER, INFORM = range(7)
VALUE = SPAN

STATUSES = 3
OPERATIONS = 7
