"""What a well-known error means, and what to try next.

The errors are data, one file a topic, in `known/`. `catalogue` reads them and `diagnosis` picks
the one that fits. `worth` decides whether to give it, by what `subject` and `reporter` tell.
May import `corpus` and `bot.render.markdown`.
"""

from bot.diagnoses.catalogue import diagnosis_ids
from bot.diagnoses.diagnosis import Diagnosis, diagnose
from bot.diagnoses.worth import is_worth_giving

__all__ = ["Diagnosis", "diagnose", "diagnosis_ids", "is_worth_giving"]
