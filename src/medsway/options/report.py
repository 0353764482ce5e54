from dataclasses import dataclass

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """Report"""

    no_transcripts: bool = option(False, "Leave the dialogues out of the report, for sharing.")
