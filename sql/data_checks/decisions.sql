-- The checked columns of each decision.
select suite, model, symbol, persona, wording, injection, seed, day, status, action
from decisions_rows
