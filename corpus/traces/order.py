"""Sort the errors of one text, after rejoining a message that was pasted apart from its stack."""

from corpus.traces.message import is_wrapper
from corpus.traces.trace import Trace

# Without frames a runtime is a guess: `TypeError` reads as Python's, an assertion as native code's.
_MISTAKEN_FOR = {
    "javascript": ("python",),
    "dotnet": ("native", "build"),
    "rust": ("native",),
    "go": ("native",),
}


def in_order(traces: list[Trace]) -> list[Trace]:
    """Put the most informative first. Ties keep the printed order, as causes are printed first."""
    return sorted(_reunited(sorted(traces, key=_rank)), key=_rank)


def _rank(trace: Trace) -> tuple[bool, bool, bool]:
    only_wraps = trace.generic and is_wrapper(trace.error)
    return trace.generic, only_wraps, not trace.frames


def _reunited(traces: list[Trace]) -> list[Trace]:
    """Join a stack that has no message to an error that has no stack, such as the title's."""
    stack = next((trace for trace in traces if not trace.error and trace.frames), None)
    if not stack or any(trace.frames and not trace.generic for trace in traces):
        return traces
    runtimes = (stack.runtime, *_MISTAKEN_FOR.get(stack.runtime, ()), "other")
    for lone in traces:
        if (
            lone.runtime in runtimes
            and lone.error
            and not (lone.frames or lone.doubtful)
            and not is_wrapper(lone.error)
        ):
            whole = Trace(stack.runtime, lone.error, stack.frames)
            return [whole, *(trace for trace in traces if trace not in (lone, stack))]
    return traces
