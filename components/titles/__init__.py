"""The stages that train a titler: its English ``grammar``, and its ``style``."""
