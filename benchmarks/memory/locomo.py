"""LoCoMo's conversations and questions."""

import json
import re
from datetime import datetime


def samples_of(bench):
    return [sample for path in sorted(bench.data("locomo").glob("*.json")) for sample in json.loads(path.read_bytes())]


def sessions(sample):
    """Yield each session's turns as their ids and messages."""
    conversation = sample["conversation"]
    for name in (name for name in conversation if re.fullmatch(r"session_\d+", name)):
        time = datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y").isoformat() + "Z"
        yield [
            (
                turn["dia_id"],
                {
                    "role": "user" if turn["speaker"] == conversation["speaker_a"] else "assistant",
                    "name": turn["speaker"],
                    "timestamp": time,
                    "content": turn["text"] + (f" [photo: {caption}]" if caption else ""),
                },
            )
            for turn in conversation[name]
            for caption in [turn.get("blip_caption")]
        ]


def questions(sample):
    """Those of categories 1-4 whose evidence names a turn."""
    turns = {turn for session in sessions(sample) for turn, _ in session}
    for case in sample["qa"]:
        if case["category"] <= 4 and (evidence := turns & set(re.findall(r"D\d+:\d+", " ".join(case["evidence"])))):
            yield case["question"], evidence, case["category"]
