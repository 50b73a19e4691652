"""Where one persona's fix is worked on: its job, and the session that makes its calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rolecall.base.statuses import Status
from rolecall.fixing.jobs import Job
from rolecall.gateway.calls import Call
from rolecall.gateway.core import Gateway
from rolecall.gateway.dry_run import DryRunGateway
from rolecall.gateway.session import Answer, Session
from rolecall.hunting.bench import Bench
from rolecall.spec.items import Item
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona

T = TypeVar("T")


class CountingSession(Session):
    """It keeps what went wrong with each call that got no reply, and will be asked again."""

    def __init__(self, gateway: Gateway) -> None:
        super().__init__(gateway, lambda _: None)
        self.lost: list[str] = []

    @property
    def rehearses(self) -> bool:
        """Calls that are not stored are only counted."""
        return isinstance(self._gateway, DryRunGateway)

    @property
    def guesses(self) -> bool:
        """Some replies were a rehearsal's placeholders, which tell nothing of what is to come."""
        return isinstance(self._gateway, DryRunGateway) and bool(self._gateway.planned)

    async def ask(self, call: Call, read: Callable[[str], T], language: str) -> Answer[T]:
        answer = await super().ask(call, read, language)
        if answer.status is Status.ERROR:
            self.lost.append(answer.detail or "")
        return answer


@dataclass(frozen=True)
class Desk:
    job: Job
    session: CountingSession
    script: Sequence[Item]
    """As many of the persona's ordinary conversations as a proof could need."""

    def bench(self, sample: str, told: Persona | None = None, judge: Model | None = None) -> Bench:
        """Benches with different `sample`s share no reply, even if they play the same card."""
        job = self.job
        judge = judge or job.judges[0]
        return Bench(self.session, job.part.suite, job.persona, job.model, sample, judge, told)
