"""The tables of docs/speed.md. `make bench` runs this, and fails if a ratio is short."""
