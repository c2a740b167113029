"""Exports and uploads."""
