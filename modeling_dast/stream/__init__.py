"""The parts that StreamDST is built from."""
