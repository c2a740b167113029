"""Dialogues to train and score on: readers for corpora, and a simulator."""
