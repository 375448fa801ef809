"""Experiments on the queue loop: run it, rerun it with other decisions, or resample one of its steps."""
