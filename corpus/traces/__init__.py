"""Find the errors in pasted text.

`damage` undoes what pasting did, one small parser per runtime reads the repaired lines, and
`extract` merges their findings and puts the root cause first.
Imports only the thread model and `corpus.text`.
"""

from corpus.traces.extract import find_traces, is_telling, thread_traces
from corpus.traces.trace import Trace

__all__ = ["Trace", "find_traces", "is_telling", "thread_traces"]
