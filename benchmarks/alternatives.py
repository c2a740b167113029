"""Scores what a user might try instead of a tracker: a general model, asked about each slot at each turn.

python benchmarks/alternatives.py extractive|instructed [FOLDER] [--dialogues N]

Both get gold services, the whole conversation so far and each slot's description and options. It downloads the model.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForQuestionAnswering, AutoModelForSeq2SeqLM, AutoTokenizer

from dast.conversation.schema_files import read_schema
from dast.corpora.sgd import read_dialogues
from dast.evaluate_metric.scoring import score
from dast.processing.dialogue import Dialogue
from dast.processing.schema import Schema, Slot, truth_of

# Takes the conversation so far and some slots, and gives an answer for each, or "" for none.
Answerer = Callable[[str, Sequence[Slot]], list[str]]

_MAX_ANSWER_TOKENS = 12
# The extractive model always answers, so a less likely answer is none. It gave the best slot accuracy on dev.
_MIN_PROBABILITY = 0.7


def question(slot: Slot) -> str:
    about = slot.description or slot.name.replace("_", " ")
    return f"{about}?" if slot.is_boolean else f"What is the {about[0].lower()}{about[1:]}?"


def extractive() -> Answerer:
    name = "distilbert/distilbert-base-cased-distilled-squad"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForQuestionAnswering.from_pretrained(name)

    def answer(context: str, slots: Sequence[Slot]) -> list[str]:
        inputs = tokenizer(
            [question(slot) for slot in slots], [context] * len(slots), padding=True, return_tensors="pt"
        )
        outputs, answers = model(**inputs), []
        for row, encoding in enumerate(inputs.encodings):
            inside = torch.tensor([sequence == 1 for sequence in encoding.sequence_ids])
            starts, ends = (
                x[row].masked_fill(~inside, -torch.inf).softmax(0) for x in (outputs.start_logits, outputs.end_logits)
            )
            spans = starts.outer(ends).triu().tril(_MAX_ANSWER_TOKENS)
            start, end = divmod(int(spans.argmax()), len(inside))
            is_answered = spans[start, end] > _MIN_PROBABILITY
            answers.append(context[encoding.offsets[start][0] : encoding.offsets[end][1]] if is_answered else "")
        return answers

    return answer


def instructed() -> Answerer:
    name = "google/flan-t5-small"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSeq2SeqLM.from_pretrained(name)

    def prompt(context: str, slot: Slot) -> str:
        options = f" Options: {', '.join(('yes', 'no') if slot.is_boolean else slot.options)}." if slot.options else ""
        task = 'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
        return f"{task}\n\n{context}\n\n{question(slot)}{options}"

    def answer(context: str, slots: Sequence[Slot]) -> list[str]:
        inputs = tokenizer([prompt(context, slot) for slot in slots], padding=True, return_tensors="pt")
        texts = tokenizer.batch_decode(
            model.generate(**inputs, max_new_tokens=_MAX_ANSWER_TOKENS), skip_special_tokens=True
        )
        return ["" if "unanswerable" in text.lower() else text for text in texts]

    return answer


def as_value(slot: Slot, text: str) -> str:
    """A categorical slot takes the option that the answer holds or resembles."""
    text = text.strip(" .,")
    if not text or not slot.options:
        return text
    if slot.is_boolean:
        is_true = not {"no", "not", "without", "don't"} & set(text.lower().split())
        return next(option for option in slot.options if truth_of(option) == is_true)
    options = {option.lower(): option for option in slot.options}
    found = [option for option in options if option in text.lower()] or get_close_matches(text.lower(), options)
    return options[max(found, key=len)] if found else ""


def predict(answer: Answerer, dialogue: Dialogue, schema: Schema) -> dict[str, Any]:
    lines, turns = [], []
    for turn in dialogue.turns:
        lines.append(f"{turn.speaker.title()}: {turn.utterance}")
        frames = []
        for service in (schema[frame.service] for frame in turn.frames if frame.state):
            slots = [slot for slot in service.slots if slot.name in service.fillable_slots]
            answers = zip(slots, answer("\n".join(lines), slots), strict=True)
            values = {slot.name: [value] for slot, text in answers if (value := as_value(slot, text))}
            frames.append({"service": service.name, "state": {"slot_values": values}})
        turns.append({"speaker": turn.speaker, "utterance": turn.utterance, "frames": frames})
    return {"dialogue_id": dialogue.dialogue_id, "turns": turns}


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("extractive", "instructed"))
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).with_name("everyday") / "dev")
    parser.add_argument("--dialogues", type=int, help="only the first of them")
    options = parser.parse_args()
    torch.set_num_threads(1)
    answer = extractive() if options.kind == "extractive" else instructed()
    schema, dialogues = read_schema(options.folder / "schema.json"), read_dialogues(options.folder)[: options.dialogues]
    started = time.process_time()
    predictions = [predict(answer, dialogue, schema) for dialogue in dialogues]
    per_turn = (time.process_time() - started) / sum(turn.speaker == "USER" for d in dialogues for turn in d.turns)
    result = score([d.to_dict() for d in dialogues], predictions, protocol="sgd", schema=schema.to_list())
    print(
        f"gold services, sgd protocol: joint goal {result['joint_goal_accuracy']:.3f}, "
        f"average goal {result['average_goal_accuracy']:.3f}; {per_turn * 1000:.0f} ms of CPU time per turn"
    )


if __name__ == "__main__":
    main()
