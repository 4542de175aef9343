"""Score a model on the held-out programmes, as its users would run it."""

from collections import defaultdict

from storyseam import storage
from storyseam.components.artifacts import HELD_OUT, Evaluation, Programmes
from storyseam.evaluation import plots
from storyseam.evaluation.metrics import calibration_error
from storyseam.evaluation.tallies import StoryTally, TurnTally
from storyseam.models import open_scorer
from storyseam.scorer import PreparedText, Task, true_starts
from storyseam.segmenter import Segmenter


def evaluate(
    output: Evaluation, held_out: Programmes, task: Task, location: str, contents: str
) -> None:
    """``location`` is a bundled name or a SavedModel's folder; ``contents`` is its key."""
    scorer = open_scorer(location)
    segmenter = Segmenter(scorer)
    scores = {}
    for split in HELD_OUT:
        tallies: dict[str, StoryTally | TurnTally]
        tallies = defaultdict(StoryTally if task == "stories" else TurnTally)
        for corpus, transcript in held_out.transcripts(split):
            result = segmenter.segment(transcript.unlabelled(), turns=task == "speakers")
            tallies[corpus].add(transcript, result)
        scores[split] = {corpus: tallies[corpus].scores() for corpus in sorted(tallies)}
        stories = [tally for tally in tallies.values() if isinstance(tally, StoryTally)]
        if stories:
            confidences = [value for tally in stories for value in tally.confidences]
            matched = [value for tally in stories for value in tally.matched]
            error = calibration_error(confidences, matched)
            picture = plots.reliability(
                confidences, matched, f"{split}: calibration error {error:.3f}"
            )
            storage.write_bytes(output / f"reliability-{split}.png", picture)
    storage.write_json(output / "scores.json", scores)

    _, sample = next(held_out.transcripts("validation"))
    hidden = sample.unlabelled()
    values = scorer.score(PreparedText.of(hidden), [task])[task].values
    result = segmenter.segment(hidden, turns=task == "speakers")
    true = true_starts(sample, task)
    found = [span.first_sentence for span in (result.turns or result.stories)[1:]]
    storage.write_bytes(output / "posteriors.png", plots.posteriors(values, true, found, sample.id))
