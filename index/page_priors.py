"""How likely each section of the docs is to be linked, whatever the issue."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from corpus.pages.sections import Section
from index.signals import Signals

# In characters. More text than this makes a section no likelier.
FULL_SECTION = 3000
# A longer page is usually generated, and resembles every issue a little.
HUGE_PAGE = 30_000

_RELATIVE_LINK = re.compile(r"\]\(([^()#\s:]*)(?:#([\w-]+))?\)")


def priors(sections: Sequence[Section]) -> Signals:
    """The sections that the docs themselves link are also those that maintainers do."""
    sizes, to_page, to_section = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for one in sections:
        sizes[one.path] += len(one.text)
        for link, anchor in set(_RELATIVE_LINK.findall(one.text)):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(one.path), link))
            to_page[path if link else one.path] += 1
            to_section[path if link else one.path, anchor] += 1
    return {
        "length": np.log([min(len(one.text), FULL_SECTION) for one in sections]),
        "huge": np.log([max(sizes[one.path] / HUGE_PAGE, 1) for one in sections]),
        "introduction": np.array([not one.trail for one in sections], float),
        "cited": np.log1p([to_section[one.path, one.anchor] for one in sections]),
        "page_cited": np.log1p([to_page[one.path] for one in sections]),
    }
