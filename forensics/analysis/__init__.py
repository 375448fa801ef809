"""What verdicts add up to: parser diffs, statistics, cliffs and collapse."""
