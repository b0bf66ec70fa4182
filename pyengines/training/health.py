"""Signs that a run is going wrong, from the figures of its generations."""

from collections.abc import Sequence

from pyengines.training.run_folder import Record

#: Fewer held-out positions than this say too little about overfitting.
_LEAST_VALIDATION = 2000
#: A healthy run's first windows have so few games that it fits them closely.
_SMALL_WINDOW = 1_000_000


def warnings(history: Sequence[Record]) -> list[str]:
    """About the last generation."""
    last, found = history[-1], []
    if last["duplicates"] > 0.1 * last["games"]:
        found.append(
            f"{last['duplicates']} of {last['games']} games are duplicates; raise random_plies"
        )
    training, validation = last["training"], last["validation"]
    if training["policy_entropy"] < 0.15:
        found.append(
            f"the policy has collapsed onto one move (entropy {training['policy_entropy']:.2f}); "
            "raise playouts or lower learning_rate"
        )
    most = 3 if last["window"] < _SMALL_WINDOW else 1.6
    for loss in ("value_loss", "policy_loss"):
        if last["held_out"] >= _LEAST_VALIDATION and validation[loss] > most * training[loss]:
            found.append(
                f"overfitting: {loss} is {validation[loss]:.3f} on held-out games and "
                f"{training[loss]:.3f} in training; lower reuse or raise min_positions"
            )
    if len(history) >= 3 and not any(map(_loss_fell, history[-3:])):
        found.append("the loss has not fallen for three generations; try another learning_rate")
    return found


def _loss_fell(generation: Record) -> bool:
    # Compared on the same positions: each generation's games are harder than the last one's.
    before, after = generation["before"], generation["training"]
    return any(after[loss] < 0.999 * before[loss] for loss in ("value_loss", "policy_loss"))
