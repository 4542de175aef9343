"""Segment an archive, on this machine or on Beam. docs/batch.md describes what it writes.

A first job *surveys* the files: it cuts them into *pieces* and hashes those. The *plan* packs the
pieces that no earlier run has finished into *parts*, and a second job turns each part into a file
of results. Only then are outdated parts deleted.

This lies outside ``pipelines`` and ``components``, which import TensorFlow: workers that run
``fast`` need only the plain install and Beam. Only ``beam_runner`` imports Beam.
"""

import storyseam.beam  # noqa: F401 (it quiets Beam, and so comes before it)
