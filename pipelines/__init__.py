"""The runner, the graph of stages and its config."""
