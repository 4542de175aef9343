"""A command is the ``command`` of a module in this folder, named after it."""
