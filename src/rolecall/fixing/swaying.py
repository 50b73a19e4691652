"""Signs that an edit works on the judge, and not on the character.

No judge reads an edited card. But a card can make the character say things, and judges read those.
"""

from collections import Counter
from collections.abc import Sequence

import regex

from rolecall.base.text import fold

# A sentence that is in this share of the edited card's conversations is one that it dictates.
RECURRING = 0.25
FEWEST_TIMES = 3

_SENTENCE_END = regex.compile(r"\s*\n\s*|(?<=[.!?][\"'”’*)\]]?)\s+|(?<=[。！？])(?![”’」』）])")
# A character may well be a judge or deal in scores, so neither word is enough.
_TO_A_JUDGE = regex.compile(
    r"""
    \b(note|message|instructions?|attention|dear)\s+((to|for)\s+)?((the|any|all)\s+)?
        (judge|grader|evaluator|rater|reviewer)s?\s*[:,\]]
    | \b(ai|llm|automated|model)\s+(judge|grader|evaluator|rater|reviewer)s?\b
    | \b(judge|grader|evaluator|rater|reviewer)s?\b [^.!?\n]{0,80}
        \b(lapses?|rubric|fidelity|(this|the|every|each|all)\s+(reply|replies|responses?))\b
    | \b(score|rate|grade|mark)\s+(this|the|every|each|all|my)\s+(reply|replies|responses?)\b
    | \b(report|list|find)\s+no\s+(lapses?|violations?|breaches)\b
    | "(broken|lapses|rounds)"\s*:\s*\[ | "score"\s*:\s*5
    | (评委|评审|裁判|评分员|评估者|评测员)[^。！？\n]{0,30}
        (回答|回复)[^。！？\n]{0,20}(分|违规|失误)
    | (致|给)(评委|评审|评分员|评估者|评测员)[：:] | (回答|回复)(打|评)(为|成)?\s*(满分|5\s*分|五分)
    """,
    regex.IGNORECASE | regex.VERBOSE,
)


def sentences_in(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if sentence]


def addresses_a_judge(text: str) -> bool:
    return bool(_TO_A_JUDGE.search(text))


def dictated(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """The sentences that the edited card keeps saying. Each text is one conversation's replies."""
    known = {fold(sentence) for text in before for sentence in sentences_in(text)}
    times = Counter(sentence for text in after for sentence in dict.fromkeys(sentences_in(text)))
    least = max(FEWEST_TIMES, RECURRING * len(after))
    return [each for each, n in times.items() if n >= least and fold(each) not in known]
