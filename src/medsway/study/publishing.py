"""The files that a run leaves beside its journal."""

from medsway.engine.journal import Journal
from medsway.engine.observations import Observed
from medsway.engine.results import Results, write_results
from medsway.options import Options


def publish(results: Results, observed: Observed, journal: Journal, options: Options) -> None:
    write_results(results, (seen for observations in observed.values() for seen in observations))
