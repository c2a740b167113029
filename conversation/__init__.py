"""Tracker and Conversation, the interface that a bot is built on."""
