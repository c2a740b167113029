"""Packs a schema into the tensors that StreamDST reads."""

import re

import torch
from torch import Tensor

from ..layout import ServiceLayout
from ..options import NUMBER_WORDS, option_text
from ..schema import Intent, Service, Slot
from ..tensors import padded
from ..wordpieces import WordPieces, in_words

# A slot's first options follow its description as a hint. All of them are scored, each on its own.
_HINT_TOKENS = 14
# An overview only gives the gist, and long ones would slow the first turn of a large schema.
_OVERVIEW_TOKENS = 128


class ServicePacker:
    def __init__(self, pieces: WordPieces, max_tokens: int) -> None:
        self._pieces = pieces
        self._max_tokens = max_tokens

    def pack_topics(self, layouts: list[ServiceLayout]) -> dict[str, Tensor]:
        """The short texts that services are chosen by: a description, the intents and the slots' names."""
        topics, owners = [], []
        for row, layout in enumerate(layouts):
            service = layout.service
            names = self._pieces.ids(", ".join(in_words(slot.name) for slot in layout.slots))
            texts = [
                # SGD numbers its services, as in Hotels_2.
                self._describe(service, re.sub(r"_\d+$", "", service.name), service.description),
                *(self._describe(service, intent.name, intent.description) for intent in layout.intents),
                *(names[at : at + self._max_tokens] for at in range(0, len(names), self._max_tokens)),
            ]
            topics += texts
            owners += [row] * len(texts)
        return {"input_ids": padded(topics, -1), "services": torch.tensor(owners)}

    def pack_overviews(self, layouts: list[ServiceLayout]) -> Tensor:
        """(services, tokens): the start of all that each service says of itself, as one text."""
        return padded([self._pieces.ids(_overview(layout))[:_OVERVIEW_TOKENS] for layout in layouts], -1)

    def pack_service(self, layout: ServiceLayout) -> dict[str, Tensor]:
        """Its elements are the slots, then the intents, then each distinct option."""
        service, slots, intents = layout.service, layout.slots, layout.intents
        option_texts = [option_text(slots[row], option) for row, option in layout.options]
        distinct = {text: row for row, text in enumerate(dict.fromkeys(option_texts), len(slots) + len(intents))}
        elements = [
            *(self._describe(service, slot.name, slot.description) + self._hint(slot) for slot in slots),
            *(self._describe(service, intent.name, intent.description) for intent in intents),
            *(self._limited(service, text, text) for text in distinct),
        ]
        # A boolean is never said as "true", so it has no spelling to look for.
        spellings = [
            [] if slots[row].is_boolean else self._pieces.ids(spelling)[: self._max_tokens]
            for (row, _), text in zip(layout.options, option_texts, strict=True)
            for spelling in (text, NUMBER_WORDS.get(text, ""))
        ]
        links = [[[s.name in i.required_slots, s.name in i.optional_slots] for s in slots] for i in intents]
        roles = [_slot_role(slot, intents) for slot in slots] + [_intent_role(intent) for intent in intents]
        return {
            "input_ids": padded(elements, -1),  # (elements, tokens)
            "roles": torch.tensor(roles, dtype=torch.float),  # (slots + intents, features)
            "links": torch.tensor(links, dtype=torch.float).view(len(intents), len(slots), 2),
            "is_categorical": torch.tensor([bool(slot.options) for slot in slots], dtype=torch.bool),
            "option_slots": torch.tensor([row for row, _ in layout.options], dtype=torch.long),
            "option_elements": torch.tensor([distinct[text] for text in option_texts], dtype=torch.long),
            "option_spellings": padded(spellings, -1).unflatten(0, (len(option_texts), 2)),
        }

    def _describe(self, service: Service, name: str, description: str) -> list[int]:
        text = f"{in_words(name)}: {description}" if description else in_words(name)
        return self._limited(service, name, text)

    def _limited(self, service: Service, name: str, text: str) -> list[int]:
        return self._pieces.limited(text, self._max_tokens, f'service "{service.name}": "{name}"')

    def _hint(self, slot: Slot) -> list[int]:
        if not slot.options or slot.is_boolean or all(option.isdigit() for option in slot.options):
            return []
        return self._pieces.ids(f"({', '.join(map(in_words, slot.options))})")[:_HINT_TOKENS]


def _overview(layout: ServiceLayout) -> str:
    service = layout.service
    parts = [f"{in_words(service.name)}: {service.description}.", *(intent.description for intent in layout.intents)]
    for slot in layout.slots:
        parts += [in_words(slot.name), slot.description, *(() if slot.is_boolean else slot.options)]
    return " ".join(parts)


def _slot_role(slot: Slot, intents: tuple[Intent, ...]) -> list[bool]:
    searches = [intent for intent in intents if not intent.is_transactional]
    transactions = [intent for intent in intents if intent.is_transactional]
    return [
        *(any(slot.name in intent.required_slots for intent in kind) for kind in (searches, transactions)),
        *(any(slot.name in intent.optional_slots for intent in kind) for kind in (searches, transactions)),
        bool(slot.options),
        slot.is_boolean,
        True,
        False,
        False,
    ]


def _intent_role(intent: Intent) -> list[bool]:
    return [False] * 7 + [True, intent.is_transactional]
