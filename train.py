"""Trains a tracker: accelerate launch train.py --recipe FILE [--key value ...]"""

import argparse
import sys

from dast import InputError
from dast.training.recipe_files import read_recipe


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Train a dialogue state tracker, or resume the run in the recipe's output_dir.",
        epilog="Other arguments override the recipe, as in: --minutes 10 --model.checkpoint bundled",
        allow_abbrev=False,
    )
    parser.add_argument("--recipe", required=True, metavar="FILE", help="a YAML recipe: see docs/training.md")
    arguments, overrides = parser.parse_known_args()
    try:
        recipe = read_recipe(arguments.recipe, overrides)
        # Imported only now, so that a mistake in the recipe is reported at once.
        from dast.training.run import run

        run(recipe, arguments.recipe)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command resumes the run.")


if __name__ == "__main__":
    main()
