"""Packing and decoding for DA-DST and SM-DST, which encode each user turn afresh."""
