"""Schema-guided dialogue state tracking."""
