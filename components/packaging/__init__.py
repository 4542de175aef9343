"""A trained model in the forms that are stored, bundled and served."""
