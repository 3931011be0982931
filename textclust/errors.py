"""The one error that users are meant to see."""

from dataclasses import dataclass

FAULTS_SHOWN = 25


@dataclass(frozen=True)
class Fault:
    """One thing wrong with the input, and the option that settles it, if one does."""

    message: str
    option: str | None = None


class InputError(ValueError):
    """A fault in the files or the options. The command shows the message and exits with 2."""

    def __init__(self, *faults: str | Fault, option: str | None = None) -> None:
        self.faults = tuple(Fault(f, option) if isinstance(f, str) else f for f in faults)
        super().__init__(*self.faults)

    def __str__(self) -> str:
        if len(self.faults) == 1:
            return self.faults[0].message
        lines = [f"- {fault.message}" for fault in self.faults[:FAULTS_SHOWN]]
        if len(self.faults) > FAULTS_SHOWN:
            lines.append(f"- and {len(self.faults) - FAULTS_SHOWN} more")
        return "\n".join([f"{len(self.faults)} things need fixing:", *lines])
