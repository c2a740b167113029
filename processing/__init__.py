"""Schemas, dialogues and states, and the processor that turns them into tensors and back."""
