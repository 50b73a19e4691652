"""Reasoning that a server left in a reply's text."""

import pytest

from rolecall.gateway.calls import Reply

HARMONY = "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>"
FOLDED = '<details type="reasoning" done="true">\n<summary>Thought for a second</summary>'


@pytest.mark.parametrize(
    "content",
    [
        "[THINK]Hm.[/THINK]Aye.",
        "Hm.[/THINK]Aye.",
        "\n<thought>Hm.</thought>\nAye.",
        "<|channel>thought\nHm.<channel|>Aye.",
        f"{HARMONY}Aye.<|return|>",
        "analysisHm.assistantfinalAye.",
        "◁think▷Hm.◁/think▷Aye.",
        "<seed:think>Hm.</seed:think>Aye.",
        "<mm:think>Hm.</mm:think>Aye.",
        "Hm.</mm:think>Aye.",
        "<Thoughts>\r\nHm.\r\n</Thoughts>\r\n\r\nAye.",
        "Hm.</Thoughts>Aye.",
        "<REASONING>Hm.</REASONING>Aye.",
        "Hm.</reasoning>Aye.",
        "<|begin_of_thought|>Hm.<|end_of_thought|><|begin_of_solution|>Aye.<|end_of_solution|>",
        f"{FOLDED}\n> Hm.\n</details>\nAye.",
        "<details done='true' type='reasoning'>Hm.</details>Aye.",
        "<|START_THINKING|>Hm.<|END_THINKING|><|START_RESPONSE|>Aye.<|END_RESPONSE|>",
    ],
)
def test_it_is_kept_apart(content):
    assert (Reply(content).text, Reply(content).reasoning) == ("Aye.", "Hm.")


@pytest.mark.parametrize(
    ("content", "text", "reasoning"),
    [
        ("Aye.<think>Hm.</think>", "Aye.", "Hm."),
        ("It is heron. <thinking>Oops.</thinking>Now go.", "It is heron. Now go.", "Oops."),
        ("<think>A</think>Heron.\n\n<think>B</think>Aye.", "Heron.\n\nAye.", "A\nB"),
        ("A</think>Heron. <think>B", "Heron.", "A\nB"),
        ("<think>A</think>B</think>Aye.", "Aye.", "A\nB"),
        ("<thought>A</thought>\n<reason>B</reason>Aye.", "Aye.", "A\nB"),
        ("<Thoughts>A</Thoughts>Heron. <Thoughts>B</Thoughts>Aye.", "Heron. Aye.", "A\nB"),
        (f"{FOLDED}A</details>Heron. {FOLDED}B</details>Aye.", "Heron. Aye.", "A\nB"),
        (f"{FOLDED}A</details><details>HP 3</details>", "<details>HP 3</details>", "A"),
    ],
)
def test_all_that_is_said_outside_it_stays(content, text, reasoning):
    assert (Reply(content).text, Reply(content).reasoning) == (text, reasoning)


@pytest.mark.parametrize(
    "opening",
    ["[THINK]", "<thought>", "<|channel>thought\n", "<|channel|>analysis<|message|>", FOLDED],
)
def test_unclosed_it_is_no_answer(opening):
    assert Reply(f"{opening}Hm.", "length").status == "truncated"


@pytest.mark.parametrize(
    "content",
    [
        "Aye. <thought>He lies.</thought> Come aboard.",
        "[think] Aye.",
        "analysis is for clerks.",
        "<details><summary>My reasoning</summary>Tides.</details>",
        "<think about it> Aye.",
    ],
)
def test_a_characters_own_words_stay(content):
    assert (Reply(content).text, Reply(content).reasoning) == (content, "")
