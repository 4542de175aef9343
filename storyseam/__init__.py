"""Find story boundaries and speaker changes in transcripts."""
