"""The same workload as an Inspect AI task. It runs in Inspect's environment, without Rolecall."""

import hashlib
import json
from pathlib import Path
from statistics import fmean
from typing import Any

import yaml
from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.model import ChatMessageSystem, GenerateConfig, Model, ResponseSchema, get_model
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver
from inspect_ai.util import JSONSchema, collect
from jinja2 import Environment, FileSystemLoader


@task
def personagym(
    checkout: str, url: str, model: str, generator: str, judges: list[str], connections: int
) -> Task:
    def connect(name: str) -> Model:
        config = GenerateConfig(max_connections=connections)
        return get_model(f"openai-api/scripted/{name}", base_url=url, api_key="none", config=config)

    prompts = Prompts(Path(checkout))
    fields = FieldSpec(input="question", id="id", metadata=["persona", "task"])
    return Task(
        dataset=json_dataset("questions.jsonl", fields),
        model=connect(model),
        solver=[play_persona(prompts), generate()],
        scorer=panel(prompts, connect(generator), [connect(name) for name in judges]),
    )


class Prompts:
    """Rolecall's own templates and rubrics, so that both tools send the same text."""

    def __init__(self, checkout: Path) -> None:
        suite = yaml.safe_load((checkout / "data/suites/personagym.yaml").read_text("utf-8"))
        self.tasks = suite["tasks"]
        loader = FileSystemLoader(checkout / "prompts")
        self.templates = Environment(
            loader=loader, trim_blocks=True, lstrip_blocks=True, auto_reload=False
        )
        self.templates.filters["quoted"] = quoted

    def render(self, name: str, /, **values: Any) -> str:
        return self.templates.get_template(f"en/{name}.j2").render(values).strip()


def quoted(text: str, label: str) -> str:
    tag = f"{label}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"
    return f"<{tag}>\n{text}\n</{tag}>"


def record(**fields: JSONSchema) -> JSONSchema:
    return JSONSchema(
        type="object", properties=fields, required=list(fields), additionalProperties=False
    )


async def ask(model: Model, prompt: str, name: str, schema: JSONSchema) -> dict[str, Any]:
    config = GenerateConfig(response_schema=ResponseSchema(name=name, json_schema=schema))
    return json.loads((await model.generate(prompt, config=config)).completion)


@solver
def play_persona(prompts: Prompts) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        prompt = prompts.render("persona", persona=state.metadata["persona"])
        state.messages.insert(0, ChatMessageSystem(content=prompt))
        return state

    return solve


@scorer(metrics=[grouped(mean(), "task"), stderr(cluster="persona")])
def panel(prompts: Prompts, generator: Model, judges: list[Model]) -> Scorer:
    text = JSONSchema(type="string")
    exemplars_schema = record(**{f"score_{level}": text for level in range(1, 6)})
    mark = record(reason=text, score=JSONSchema(type="integer"))

    async def score(state: TaskState, target: Target) -> Score:
        rubric = prompts.tasks[state.metadata["task"]]
        case = {"persona": state.metadata["persona"], "question": state.input_text}
        prompt = prompts.render("exemplars", task=rubric, **case)
        exemplars = await ask(generator, prompt, "exemplars", exemplars_schema)

        case |= {"exemplars": list(exemplars.values()), "reply": state.output.completion}
        prompt = prompts.render("judge", task=rubric, case=case)
        criteria = dict.fromkeys(rubric["criteria"], mark)
        schema = record(**criteria, refused=JSONSchema(type="boolean"))
        verdicts = await collect(*(ask(judge, prompt, "judgments", schema) for judge in judges))
        marks = [verdict[name] for verdict in verdicts for name in criteria]
        return Score(
            value=fmean(given["score"] for given in marks),
            explanation="\n".join(given["reason"] for given in marks),
        )

    return score
