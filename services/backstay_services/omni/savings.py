"""What distilling saved, once what was read back is paid for."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple, Self

from backstay.common.units import CHARS_PER_TOKEN


class Use(StrEnum):
    CUT = auto()
    PASSED = auto()
    REWOUND = auto()


class Totals(NamedTuple):
    times: int = 0
    bytes_in: int = 0
    bytes_out: int = 0
    seconds: float = 0


@dataclass(frozen=True)
class Savings:
    commands_processed: int
    rewind_archived: int
    rewind_retrieved: int
    input_bytes: int
    output_bytes: int
    rewound_bytes: int
    bytes_saved: int
    percent_saved: float
    estimated_input_tokens: int
    estimated_output_tokens: int
    estimated_tokens_saved: int
    average_latency_ms: float
    note: str = f"Tokens are estimates, at {CHARS_PER_TOKEN} bytes each. Rewinds count against the savings."

    @classmethod
    def of(cls, totals: Mapping[Use, Totals]) -> Self:
        cut, passed, rewound = (totals.get(use, Totals()) for use in (Use.CUT, Use.PASSED, Use.REWOUND))
        commands = cut.times + passed.times
        taken, given = cut.bytes_in + passed.bytes_in, cut.bytes_out + passed.bytes_out
        saved = taken - given - rewound.bytes_out
        return cls(
            commands_processed=commands,
            rewind_archived=cut.times,
            rewind_retrieved=rewound.times,
            input_bytes=taken,
            output_bytes=given,
            rewound_bytes=rewound.bytes_out,
            bytes_saved=saved,
            percent_saved=round(100 * saved / max(taken, 1), 1),
            estimated_input_tokens=taken // CHARS_PER_TOKEN,
            estimated_output_tokens=given // CHARS_PER_TOKEN,
            estimated_tokens_saved=saved // CHARS_PER_TOKEN,
            average_latency_ms=round(1000 * (cut.seconds + passed.seconds) / max(commands, 1), 1),
        )
