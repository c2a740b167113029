"""The Space's entry point. DAST_MODEL names a checkpoint's folder or Hub id; without it the bundled model is used."""

import os

import dast
from dast.spaces_demo.page import build_page, launch

if __name__ == "__main__":
    model = os.environ.get("DAST_MODEL") or None
    demo = build_page(dast.load(model), model)
    launch(demo)
    demo.block_thread()
