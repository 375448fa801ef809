"""Makes the weights that ship with the `intent` parser. See `python -m training --help`."""
