"""How the system prompt differs between two versions. `comparison` does the same for cards."""

from collections.abc import Iterator

from rolecall.base.documents import Block, Diff, Heading, Paragraph
from rolecall.base.notices import Notice
from rolecall.base.text import diff_lines
from rolecall.comparison.sides import Side


def prompt_diff(baseline: Side, candidate: Side) -> Iterator[Block]:
    old, new = _prompt(baseline), _prompt(candidate)
    if lines := diff_lines(old, new):
        yield Heading(Notice("versions.prompt_changed"), 3)
        if not (old and new):
            yield Paragraph(Notice("versions.usual_after" if old else "versions.usual_before"))
        yield Diff(lines)


def _prompt(side: Side) -> list[str]:
    prompts = {
        each["name"]: each.get("system_prompt") for each in side.manifest["config"]["models"]
    }
    return str(prompts.get(side.model) or "").splitlines()
