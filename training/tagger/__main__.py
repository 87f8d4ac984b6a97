"""Train a context model, from the data to a folder that `--model` takes.

Run the same command again after a stop, and it goes on from its last checkpoint.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import msgspec

from sensegraph.encoder.spec import ModelSpec
from training.tagger import calibrate, distilling, fine_tuning, prototypes
from training.tagger.material import MIX, Material
from training.tagger.network import Model, describe_base


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m training.tagger", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that docs/data.md describes")
    add("--out", type=Path, required=True, help="the model's folder; it keeps the checkpoints too")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--start", help="go on from this model's weights")
    start.add_argument("--base", metavar="REPOSITORY@REVISION", help="default: the shipped model's")
    add("--steps", type=int, default=4000, help="of fine-tuning")
    add("--start-share", type=float, default=0.15, help="of --start's weights in the result")
    add(
        "--without",
        action="append",
        choices=[*MIX, "relabelled"],
        default=[],
        help="leave out a source",
    )
    add("--distil", type=Path, metavar="CORPORA", help="learn from a teacher, on NLTK's corpora")
    add("--teacher", metavar="REPOSITORY@REVISION", default=distilling.TEACHER)
    add("--distil-steps", type=int, default=2400)
    return parser.parse_args()


def main(options: argparse.Namespace) -> None:
    start = ModelSpec.find(options.start) if options.start else ModelSpec.shipped()
    description, work = start.description, options.out / "checkpoints"
    if options.base:
        description = msgspec.structs.replace(description, base=describe_base(options.base))
    work.mkdir(parents=True, exist_ok=True)
    # After a stop, the texts should not come in the same order again.
    seed = sum(file.stat().st_mtime_ns for file in work.glob("*.pt"))
    material = Material(options.data, description, options.without, seed)
    model = Model(description, material, start.weights if options.start else None)
    fine_tuning.fine_tune(model, material, options.steps, work)
    if options.distil:
        school = distilling.School(model, material, work)
        school.distil(options.teacher, options.distil, options.distil_steps)

    if options.start:  # the average keeps more of what the start knew
        model.move_toward(start.weights, options.start_share)
    spec = ModelSpec(options.out, msgspec.structs.replace(description, fit=model.fit.item()))
    model.save(spec.weights)
    prototypes.add_prototypes(spec, material)
    replace(spec, description=calibrate.calibrated(spec, material)).save_description()


if __name__ == "__main__":
    main(arguments())
