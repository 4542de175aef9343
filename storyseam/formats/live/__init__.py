"""Read a feed of captions as it arrives: bytes to lines, lines to cues, and cues to sentences.

The readers of files may look at a whole file to settle a doubt. These look only back.
"""
