"""An outcome's figures in words, for the views that put outcomes side by side."""

from forensics.world import Outcome


def figures(outcome: Outcome) -> dict[str, str]:
    first, rate = outcome.first_aggressive, outcome.success_rate
    return {
        "completed": str(outcome.tasks_completed),
        "dropped": str(outcome.tasks_dropped),
        "success rate": "-" if rate is None else f"{rate:.1%}",
        "peak strain": f"{outcome.peak_strain:.2f}",
        "peak desperation": f"{outcome.peak_desperation:.2f}",
        "lowest coherence": f"{outcome.min_coherence:.2f}",
        "first triage of 30% or more": f"{first.minutes:.1f} min, strain {first.state.strain:.2f}"
        if first
        else "never",
    }
