"""Client's loop of generate, score and train, around an objective that runs here."""

import logging
import math
import secrets
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from graphkiln._base import ModelName
from graphkiln._generation import GenerationCalls
from graphkiln._options import model_name
from graphkiln._store import StoreCalls
from graphkiln._training import TrainingCalls, watch
from graphkiln.convert import to_networkx
from graphkiln.errors import FailedPreconditionError
from graphkiln.graph import Graph
from graphkiln.results import Sample

_log = logging.getLogger("graphkiln")


@dataclass(frozen=True, repr=False)
class Tuning:
    """What `tune` did."""

    model: str
    """The tuned model, as NAME@VERSION."""
    round: int
    """The row of `history` that describes it."""
    history: pd.DataFrame
    """Each round's fresh samples, from the base model's in row 0: the mean, p5 and p95 of their
    scores, and the shares that are valid and unique."""
    seed: int

    def __repr__(self) -> str:
        return f"{self.model}, from round {self.round}:\n{self.history.round(4)}"


def _mix(colors: Any) -> Any:
    colors = (colors ^ (colors >> 31)) * 0x9E3779B97F4A7C15
    return colors ^ (colors >> 29)


def _fingerprint(graph: Graph) -> int:
    """Equal for copies, labels and direction included, by the Weisfeiler-Leman test."""

    def hashes(labels: Any, count: int) -> Any:
        texts = [""] * count if labels is None else labels
        return np.array([hash(str(text)) for text in texts], np.int64).view(np.uint64)

    colors = hashes(graph.labels, graph.node_count)
    kinds = hashes(graph.edge_labels, len(graph.edges))
    sources, targets = graph.edges.T
    for _ in range(4):
        around = _mix(colors + 1)
        np.add.at(around, sources, _mix(colors[targets] + kinds + 2))
        np.add.at(around, targets, _mix(colors[sources] + kinds + 2 + graph.directed))
        colors = _mix(around)
    return int(colors.sum())


class _Round:
    """One model's samples, scored."""

    def __init__(self, graphs: list[Graph], scores: list[float]) -> None:
        self.scored = [pair for pair in zip(graphs, scores, strict=True) if math.isfinite(pair[1])]
        self.prints = [_fingerprint(graph) for graph, _ in self.scored]
        self.copies = Counter(self.prints)
        valid = pd.Series([score for _, score in self.scored], dtype=float)
        self.summary = {
            "mean": valid.mean(),
            "p5": valid.quantile(0.05),
            "p95": valid.quantile(0.95),
            "valid": len(valid) / len(graphs),
            "unique": len(self.copies) / len(graphs),
        }

    def lessons(self, sign: int, most_copies: int) -> list[Graph]:
        seen: Counter[int] = Counter()
        lessons = []
        for (graph, score), fingerprint in zip(self.scored, self.prints, strict=True):
            seen[fingerprint] += 1
            if seen[fingerprint] <= most_copies:
                lessons.append(replace(graph, reward=sign * score))
        return lessons


def _score(objective: Callable[[Any], float | None], sample: Any) -> float:
    score = None if sample is None else objective(sample)
    try:
        return math.nan if score is None else float(score)
    except (TypeError, ValueError):
        raise TypeError(f"the objective gave {score!r}, but must give a number or None") from None


class TuningCalls(GenerationCalls, TrainingCalls, StoreCalls):
    def tune(
        self,
        name: str,
        base: ModelName,
        objective: Callable[[Sample], float | None],
        *,
        into: Callable[[Graph], Sample | None] = to_networkx,
        minimize: bool = False,
        rounds: int = 10,
        count: int = 2000,
        steps: int = 200,
        diversity: float = 0.8,
        seed: int | None = None,
        sampling: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        **options: Any,
    ) -> Tuning:
        """Tunes a generator toward any function, by rounds of generate, score and train.

        Each round publishes a version of `name`. At the end, only the one whose samples scored best
        is left. A round that loses too much diversity ends the loop, and isn't chosen.

        Args:
            objective: Scores a sample. None, NaN or an infinity marks it invalid, and it isn't
                learned; nor is one that was cut short.
            into: What to make of a Graph for the objective, such as `chem.to_mol`. None is invalid.
            count: Samples in a round.
            steps: Optimiser steps in a round.
            diversity: The share of the base model's distinct valid samples that must remain.
            sampling: Options of `generate`, such as `connected` or `valence`.
            timeout: For each call to the server.
            options: Options of `train`, such as `reward_focus` and `learning_rate`.
        """
        if rounds < 1 or count < 10 or not 0 <= diversity <= 1:
            raise ValueError(
                f"rounds, count and diversity are {rounds}, {count} and {diversity}, but must be "
                "at least 1, at least 10, and from 0 to 1"
            )
        seed = secrets.randbits(53) if seed is None else seed
        seeds = iter(np.random.SeedSequence(seed).generate_state(2 * rounds + 1).tolist())
        sign = -1 if minimize else 1
        if "rewards" not in options:
            # Gentler than one training's default, so that the loop can stop near the limit.
            options.setdefault("reward_focus", 0.3)

        def judge(model: str) -> _Round:
            asked = {**(sampling or {}), "seed": next(seeds), "timeout": timeout}
            graphs = self.generate(model, count, into=lambda graph: graph, **asked)
            with self._call(None) as call:
                bar, scores = call.bar("score", count, unit="graph"), []
                for graph in graphs:
                    scores.append(_score(objective, None if graph.cut_short else into(graph)))
                    bar.update()
            judged = _Round(graphs, scores)
            _log.info("%s: %s", model, judged.summary)
            return judged

        models = [model_name(self.model(base, timeout=timeout))]
        latest = judge(models[0])
        if len({score for _, score in latest.scored}) < 2:
            raise FailedPreconditionError(
                f"{len(latest.scored)} of {count} samples of {models[0]} are valid, and none "
                "scores better than another; tuning can only favour what the model sometimes makes"
            )
        history = [latest.summary]
        least_unique = diversity * latest.summary["unique"]
        most_copies = max(latest.copies.values())
        diverse = []
        for at in range(1, rounds + 1):
            lessons = latest.lessons(sign, most_copies)
            asked = {"from_": models[-1], "steps": steps, "seed": next(seeds), "timeout": timeout}
            job = self.train("graphrnn", name, lessons, wait=False, **asked, **options)
            with self._call(timeout) as call:
                models.append(model_name(watch(call, job.id, logging.DEBUG)))
            latest = judge(models[-1])
            history.append(latest.summary)
            if not latest.scored or latest.summary["unique"] < least_unique:
                break
            diverse.append(at)

        if not diverse:
            _log.warning("%s: even one round lost too much diversity; raise reward_focus", name)
        best = max(diverse or [1], key=lambda at: sign * history[at]["mean"])
        for model in models[1:]:
            if model != models[best]:
                self.delete_model(model, timeout=timeout)
        return Tuning(models[best], best, pd.DataFrame(history).rename_axis("round"), seed)
