"""StreamDST's packing and decoding."""
