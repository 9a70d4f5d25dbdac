"""The file from which a sweep resumes: its job, and the tally of the graphs finished so far."""

from __future__ import annotations

import itertools
import random
import time
import warnings
from collections.abc import Iterator

from symtrek.conjectures.sweeps.case_by_case import decide_numbered
from symtrek.conjectures.sweeps.checkpoint_file import CheckpointFile
from symtrek.conjectures.sweeps.claim_data import ClaimData
from symtrek.conjectures.sweeps.fingerprint import digest, hash_sources, meaning_of
from symtrek.conjectures.sweeps.job import Job, SideTable, count_cases
from symtrek.conjectures.sweeps.tally import CaseNumber, Tally
from symtrek.conjectures.variants import nested_edges_tried
from symtrek.errors import SymtrekWarning
from symtrek.files import FilePath
from symtrek.graphs.batch import GraphBatch

# A tally numbers graphs and choices of sides, so the version must change if their order ever does.
FORMAT, VERSION = "symtrek-sweep-checkpoint", 3

# On resuming, a third of the finished cases are decided again, within these bounds. Past the lower one, the
# sample also ends when its time is up.
_FEWEST_SAMPLED, _MOST_SAMPLED, _SAMPLE_SECONDS = 200, 2_000, 5.0
_COUNTEREXAMPLES_SAMPLED = 30  # of each part


class Checkpoint:
    def __init__(self, path: FilePath, job: Job) -> None:
        self._path, self._job = path, job
        self._known_by_code = meaning_of(job) is None
        options = ("order", "vertices", "size", "exact", "minimal", "seed")
        description = {
            "claim": job.claim.id,
            **{name: getattr(job, name) for name in options},
            "digest": digest(job),
            "labellings": job.labellings,
            "sources": hash_sources(job.claim) if self._known_by_code else {},
        }
        data = ClaimData(job.claim, path) if self._known_by_code else None
        self._file = CheckpointFile(path, FORMAT, VERSION, "a sweep", description, data)
        self.noting_data = self._file.noting_data

    def save(self, tally: Tally) -> None:
        self._file.write(tally.to_json())

    def load(self, graphs: GraphBatch) -> Tally:
        """What was done before on these graphs: nothing, if the file is absent or empty."""
        if (stored := self._file.read()) is None:
            return Tally()
        theirs, tally = stored["job"], Tally.from_json(stored["tally"])
        if stored["version"] == 1:
            # It holds neither of these, and a digest of bytecode that no other release can compute.
            unknown = ["labellings", "sources"] + ["digest"] * self._known_by_code
            theirs |= {name: self._file.job[name] for name in unknown}
            tally.version_1_graphs = 0 if self._job.facts or not self._known_by_code else tally.graphs
        elif stored["version"] == 2 and self._job.claim.about_graph:
            # It tried no nested edges, and one labelling unless the claim asked for all.
            claim = self._job.claim
            if claim.reads_labels is None and theirs["labellings"] < self._job.labellings:
                theirs["labellings"], tally.version_1_graphs = self._job.labellings, tally.graphs
            elif nested_edges_tried(claim, 0, self._job.vertices):
                tally.version_1_graphs = tally.graphs
        self._file.check_same_job(stored)
        return self._after_a_sample(graphs, tally) if self._known_by_code else tally

    def _after_a_sample(self, graphs: GraphBatch, tally: Tally) -> Tally:
        """The tally, if a sample of its cases still comes out as it says. Not all state has a hash."""
        job, finished = self._job, graphs[: tally.graphs]
        tables = [SideTable(choices, disjoint=job.claim.disjoint) for choices in job.choices]
        cases = count_cases(finished, tables)
        if (len(finished), cases) != (tally.graphs, tally.cases):
            raise self._file.changed("in its options")
        kept = [
            number for numbers in tally.smallest.values() for number in numbers[:_COUNTEREXAMPLES_SAMPLED]
        ]
        count = min(_MOST_SAMPLED, max(_FEWEST_SAMPLED, cases // 3))
        drawn = itertools.islice(_iter_sample(finished, tables, random.Random(job.seed)), count)
        deadline = time.monotonic() + _SAMPLE_SECONDS
        for done, number in enumerate(itertools.chain(kept, drawn)):
            if done >= len(kept) + _FEWEST_SAMPLED and time.monotonic() > deadline:
                break
            case = job.case(graphs.graph(number.graph), tables[number.size - 1][number.choice])
            decision = decide_numbered(job, number, case)
            if decision.is_undecided:
                continue
            # An older version may have tried the case itself, and none of its variants.
            is_older = number.graph < tally.version_1_graphs
            known = {part for part, variant in decision.failures.items() if variant == case or not is_older}
            if any(tally.fails(part, number) is False for part in known) or any(
                tally.fails(part, number) for part in tally.parts.keys() - decision.failures.keys()
            ):
                raise self._file.changed(f"and now gives another answer on {case.as_arguments()}")
            if not all(tally.fails(part, number) for part in decision.failures.keys() - known):
                warnings.warn(
                    f"{self._path} is of an older version, which tried fewer labellings or no nested edges; "
                    f"{job.claim.id} depends on those, so the sweep starts again",
                    SymtrekWarning,
                    stacklevel=2,
                )
                return Tally()
            if is_older and decision.error_bound and not tally.test_error_bound:
                tally.proved = 0  # version 1 kept no error bounds
            if is_older:
                tally.test_error_bound = max(tally.test_error_bound, decision.error_bound)
        return tally


def _iter_sample(graphs: GraphBatch, tables: list[SideTable], source: random.Random) -> Iterator[CaseNumber]:
    """Distinct cases, in rounds of one for each graph and size, so that an edit about one graph is met."""

    def cases_on(graph: int, table: SideTable) -> Iterator[CaseNumber]:
        edges = int(graphs[graph : graph + 1].edge_counts()[0])
        allowed = table.allowed_without(int(graphs.latent[graph]))
        for place in source.sample(range(len(allowed)), min(len(allowed), rounds)):
            yield CaseNumber(edges, table.choices.size, graph, int(allowed[place]))

    chosen = source.sample(range(len(graphs)), min(len(graphs), _MOST_SAMPLED))
    rounds = 1 + _MOST_SAMPLED // max(1, len(chosen))
    streams = [cases_on(graph, table) for graph in chosen for table in tables]
    source.shuffle(streams)
    for _ in range(rounds):
        for stream in streams:
            yield from itertools.islice(stream, 1)
