"""What a well-known error means, and what to try next.

The errors are data, one file a topic, in `known/`. `catalogue` reads them, `diagnosis` picks
the one that fits, and `reporter` tells whether the reporter already knows it.
May import `corpus` and `bot.render.markdown`.
"""

from bot.diagnoses.catalogue import diagnosis_ids
from bot.diagnoses.diagnosis import Diagnosis, diagnose
from bot.diagnoses.reporter import reporter_knows

__all__ = ["Diagnosis", "diagnose", "diagnosis_ids", "reporter_knows"]
