"""The client, put together from its parts."""

from graphkiln._generation import GenerationCalls
from graphkiln._nodes import NodeCalls
from graphkiln._store import StoreCalls
from graphkiln._training import TrainingCalls
from graphkiln._tuning import TuningCalls


class Client(TuningCalls, GenerationCalls, NodeCalls, TrainingCalls, StoreCalls):
    """A connection to a Graphkiln server, which threads may share.

    Every call blocks, takes a `timeout` in seconds, stops on Ctrl-C and raises GraphkilnError if it
    fails. A model is "NAME", "NAME@VERSION" or what `train` returned. Graphs are anything that
    `as_graph` takes, any iterable of those, or a stored dataset's name.
    """
