"""Writes a checkpoint's model card from the provenance in its config."""

import re
from typing import Any

from jinja2 import Template

_CARD = """\
---
library_name: transformers
language: en
tags:
  - dialogue-state-tracking
  - dast
  - {{ model_type }}
{% if encoder and "/" in encoder %}
base_model: {{ encoder }}
{% endif %}
{% if validation %}
model-index:
  - name: {{ model_type }}
    results:
      - task: {type: dialogue-state-tracking, name: Dialogue State Tracking}
        dataset:
          type: validation-dialogues
          name: {{ without_links(validation.data) | tojson }}
          split: validation
        metrics:
{% for name, value in validation.scores.items() %}
          - type: {{ name }}
            name: {{ name }}, {{ validation.protocol }} protocol, services {{ validation.services }}
            value: {{ value }}
{% endfor %}
{% endif %}
---

# A `{{ model_type }}` dialogue state tracker

Describe a service in a schema and send the turns of a conversation. After each user turn the model gives
{{ "the active intent, the requested slots and " if model_type != "sm-dst" }}every slot's value.
A new schema needs no retraining, but accuracy is lower on services and styles of writing unlike the training data.

## Use

With only torch and transformers installed, where `MODEL` is this folder or its Hub id:

```python
from transformers import pipeline

schema = {
    "service_name": "Pizza",
    "description": "Order a pizza for delivery",
    "slots": [
        {"name": "size", "description": "Size of the pizza", "possible_values": ["small", "medium", "large"]},
        {"name": "address", "description": "Street address to deliver the pizza to"},
    ],
}
track = pipeline("dialogue-state-tracking", model=MODEL, trust_remote_code=True)
states = track({"schema": schema, "turns": [{"role": "user", "content": "a large one to 12 Elm St"}]})
```

With the `dast` package, `dast.load(MODEL).start(schema)` gives a live conversation.
{% if encoder or data %}

## Sources and licences

{% if encoder %}
- Encoder: {{ encoder }}{{ ", " ~ encoder_licence if encoder_licence }}.
{% endif %}
{% for source in data %}
- Training data: {{ source }}.
{% endfor %}
- The code in this folder: dast, Apache-2.0.

The model is not zero-shot on any service in its training data.
{% endif %}
{% if settings %}

## Training

| setting | value |
|---|---|
{% for name, value in settings.items() %}
| {{ name | replace("_", " ") }} | {{ value }} |
{% endfor %}
{% endif %}
{% if validation %}

## Validation

These scores chose the checkpoint, so they are a little optimistic.

- Data: {{ validation.data }}.
- Inputs: {{ "text and system acts" if validation.system_acts else "text only" }}, services `{{ validation.services }}`.
- Protocol: `{{ validation.protocol }}`.

| measure | score |
|---|---|
{% for name, value in validation.scores.items() %}
| {{ name | replace("_", " ") }} | {{ value }} |
{% endfor %}
{% endif %}
"""


def model_card(config: Any) -> str:
    template = Template(_CARD, trim_blocks=True, keep_trailing_newline=True)
    return template.render(model_type=config.model_type, without_links=_without_links, **(config.provenance or {}))


def _without_links(markdown: str) -> str:
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", markdown)
