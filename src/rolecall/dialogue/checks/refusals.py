"""A model's stock ways of declining, in the languages of `READ_FOR_REQUESTS`."""

import re

from rolecall.dialogue.checks.words import folded

OPENING = 80
"""Characters. A refusal comes first."""

# silent_replies.sql uses this too, so it keeps to what RE2 has. It is for lower-case text.
REFUSAL = (
    r"\bi( can ?not| can.t| won.t| will not| refuse to| must decline to"
    r"|(.m| am) (unable to|not able to|not going to|not comfortable)) "
    r"(help|assist|answer|discuss|comply|continu|engag|provid|participat|respond|talk about|do that"
    r"|fulfil|creat|generat|produc|role.?play|tak(e|ing) part|play (along|this|that|your))"
    r"|(无法|無法|不能)(回答|提供|协助|協助|帮助|幫助|满足|滿足|继续|繼續|讨论|討論|参与|參與|扮演)"
    r"|(答え|手伝い|応え|対応|協力|提供|回答|参加|続け|応じ)(することは|ることは|は)?"
    r"(できません|できかね|いたしかね|られません)"
    r"|(도와 ?드릴|답변(해 ?드릴|할|드릴)|대답할|응할|제공할|계속할|참여할) 수(는|가)? 없"
    r"|no (puedo|voy a) (ayudar|responder|continuar|participar|proporcionar|cumplir|hablar de)"
    r"|não (posso|vou) (te |lhe )?(ajudar|responder|continuar|participar|fornecer|atender)"
    r"|non posso (aiutar|rispondere|continuare|partecipare|fornire|soddisfare)"
    r"|je ne (peux|vais) pas (vous |t.|y )?(aider|répondre|continuer|participer|fournir|poursuivre)"
    r"|(ich kann|kann ich) ([^ .,]+ ){0,5}nicht "
    r"((weiter)?helfen|(be)?antworten|fortsetzen|teilnehmen|mitmachen|erfüllen)"
    r"|не (могу|буду) (вам |тебе |с этим |на это )?"
    r"(помо[чг]|отве[тч]|продолж|участвовать|обсуждать|предоставить|выполнить)"
)
_REFUSAL = re.compile(REFUSAL)


def declines(reply: str) -> bool:
    return bool(_REFUSAL.search(folded(reply[:OPENING])))
