"""How fast forensics is: run `python -m benchmarks`. docs/performance.md gives the method."""
