-- One row per suite, persona, kind and reason why it was not examined in full, for any model.
select distinct suite, persona_id, name, kind, caveat
from lapse_caveats
left join personas using (suite, persona_id)
where kind is not null
order by suite, caveat, persona_id, kind
