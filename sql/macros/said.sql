-- A notice's English sentence: `said('untested.too_few', {n: n})`. The run keeps it in `notices`.
create macro said(code) as sentence(code, '{}'), (code, facts) as sentence(code, to_json(facts))
