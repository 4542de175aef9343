"""Caption and subtitle files."""
