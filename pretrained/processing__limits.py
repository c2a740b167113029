"""The largest input that is accepted. Each limit is far above real use, and bounds time and memory."""

MAX_UTTERANCE_CHARACTERS = 20_000

MAX_SCHEMA_BYTES = 10_000_000
MAX_SCHEMA_VALUES = 300_000
"""Keys, scalars, lists and objects, with aliases and references expanded. An SGD service has about 200."""
MAX_NESTING = 50
MAX_YAML_ALIASES = 10_000
MAX_JSON_SCHEMA_PARTS = 50_000
"""Properties, the alternatives of their unions, and the references followed, in a whole schema."""

MAX_SERVICES = 2_000
MAX_SLOTS = 200
"""For each service."""
MAX_INTENTS = 100
"""For each service."""
MAX_OPTIONS = 1_000
"""For each slot."""
MAX_SERVICE_OPTIONS = 5_000
"""For all the slots of one service, which are scored together."""
MAX_NAME_CHARACTERS = 200
"""For the name of a service, slot or intent, and for an option."""
MAX_DESCRIPTION_CHARACTERS = 10_000
