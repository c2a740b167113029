"""Real but tiny encoders, and trackers trained on them."""

import json

import torch
from samples import DIALOGUES, LEARNABLE, SERVICES, corpus
from tokenizers.pre_tokenizers import BertPreTokenizer, ByteLevel
from transformers import AutoModel, BertConfig, BertTokenizer, RobertaConfig, RobertaTokenizer

from dast.training.loop import Trainer, build_accelerator
from dast.training.recipe import ModelSettings, Recipe, TrainingData, ValidationData
from dast.training.sampling import Source
from dast.training.starting_point import fitted_to, starting_tracker

_TEXTS = [json.dumps(SERVICES), "true false find book get", *(turn.utterance for d in DIALOGUES for turn in d.turns)]
_SIZE = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 96}
# With the usual small weights, a random encoder gives every text nearly the same [CLS] output.
_SIZE["initializer_range"] = 0.15


def save_encoder(family, folder):
    if family == "bert":
        words = {word for text in _TEXTS for word, _ in BertPreTokenizer().pre_tokenize_str(text.lower())}
        letters = {prefix + letter for letter in "abcdefghijklmnopqrstuvwxyz0123456789" for prefix in ("", "##")}
        vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words | letters)]
        tokenizer = BertTokenizer(vocab={word: index for index, word in enumerate(vocabulary)})
        config = BertConfig(vocab_size=len(tokenizer), **_SIZE)
    else:
        vocabulary = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
        bare = RobertaTokenizer(vocab={word: index for index, word in enumerate(vocabulary)}, merges=[])
        tokenizer = bare.train_new_from_iterator([f" {text}" for text in _TEXTS], 600, show_progress=False)
        config = RobertaConfig(
            vocab_size=len(tokenizer), type_vocab_size=1, pad_token_id=tokenizer.pad_token_id, **_SIZE
        )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def untrained(kind, encoder, config=None, processor=None):
    torch.manual_seed(0)
    settings = ModelSettings(type=kind, encoder=encoder, dropout=0.0, config=config or {}, processor=processor or {})
    return starting_tracker(settings, "test")


def train(tracker, dialogues, folder, **settings):
    """Trains the tracker's model in place, and returns the finished trainer."""
    data = TrainingData(corpus="sgd", path="unused", distractors=1)
    validation = ValidationData(corpus="sgd", path="unused", services="auto", protocol="exact")
    settings = {"learning_rate": 3e-3, "head_learning_rate": 3e-3, "warmup_steps": 5, "save_every": 1000} | settings
    recipe = Recipe(
        model=ModelSettings(encoder="unused"),
        train=[data],
        validation=validation,
        output_dir=str(folder),
        freeze_word_embeddings=False,
        **settings,
    )
    sample = corpus(dialogues)
    trainer = Trainer(fitted_to(tracker, [sample]), [Source(sample, data)], sample, recipe, build_accelerator(recipe))
    trainer.train()
    return trainer


def overfit(kind, encoder, folder):
    processor = {"other_service_share": 1.0} if kind == "da-dst" else {}
    budget = {"stream-dst": {"steps": 150}, "da-dst": {"steps": 400}, "sm-dst": {"steps": 300, "learning_rate": 1e-3}}
    config = {"weigh_claims": True} if kind == "stream-dst" else {}
    train(untrained(kind, encoder, config, processor), LEARNABLE[kind], folder, **budget[kind])
    return folder / "best"
