-- One row per suite and model that held a kept case on tool calls, though no call of any tool was
-- seen from it.
select distinct suite, model
from case_plays
anti join tool_calls using (suite, model)
where status = 'ok' and detail is not null
order by all
