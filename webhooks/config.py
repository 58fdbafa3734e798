"""The operator's settings for the server, read from the environment."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from corpus.errors import WenguError

# How long running jobs may take after SIGTERM. Hosts kill a process after thirty seconds.
GRACE_SECONDS = 20


class Config(Struct, frozen=True, kw_only=True):
    dry_run: bool = field(name="WENGU_DRY_RUN", default=False)
    allowed_owners: str = field(name="WENGU_ALLOWED_OWNERS", default="")
    lease_seconds: Annotated[float, Meta(ge=1, le=3600)] = field(
        name="WENGU_LEASE_SECONDS", default=30
    )

    @property
    def lease(self) -> timedelta:
        """How long to wait before an unresponsive worker or unconfirmed write counts as lost."""
        return timedelta(seconds=self.lease_seconds)

    @property
    def owners(self) -> frozenset[str]:
        return frozenset(self.allowed_owners.lower().replace(",", " ").split())

    def rules_out(self, repository_name: str) -> bool:
        """Tell whether the operator has listed owners, and this repository's is not among them."""
        return bool(self.owners) and self.owners.isdisjoint({"*", owner_of(repository_name)})


def owner_of(repository_name: str) -> str:
    return repository_name.partition("/")[0].lower()


def read_config(environment: Mapping[str, str]) -> Config:
    given = {name: value.strip() for name, value in environment.items() if value.strip()}
    try:
        return msgspec.convert(given, Config, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("$.", "")
        raise WenguError(
            f"Correct the environment (switches are true or false): {problem}."
        ) from error
