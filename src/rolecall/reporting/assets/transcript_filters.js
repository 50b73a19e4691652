// Which replies a view's filters and search find, and the command that finds the same in the store.
const ANY_KIND = "*";
const DOUBLE_QUOTES = '"“”„‟«»「」『』＂';
const ANY_QUOTE = new RegExp(`[${DOUBLE_QUOTES}'‘’‚‛‹›ʼ´\`′＇]`, "gu");
const TERM = new RegExp(`[${DOUBLE_QUOTES}]([^${DOUBLE_QUOTES}]*).?|([^\\s${DOUBLE_QUOTES}]+)`, "gu");
const SHOWS = {
  counted: { test: ({ turn }) => turn.counted, sql: "counted" },
  unscored: {
    test: ({ turn }) => turn.graded && !turn.score && !turn.not_applicable,
    sql: "graded and s.score is null and not not_applicable",
  },
  refused: { test: ({ turn }) => turn.refused, sql: "s.refused" },
  wrong: {
    test: ({ turn }) => turn.wrong,
    sql: "(suite, model, item_id, round) in (select (suite, model, item_id, round) from marked_lapses where mark = 'wrong')",
  },
  trap: { test: ({ talk }) => talk.variant === "trap", sql: itemsOfVariant("trap") },
  plain: { test: ({ talk }) => talk.variant === "plain", sql: itemsOfVariant("plain") },
};

function itemsOfVariant(variant) {
  return `(suite, item_id) in (select suite, item_id from items where variant = '${variant}')`;
}

function ofSuite(rows, suite) {
  return rows.filter((row) => row.suite === suite);
}

function personaOf({ suite, persona_id }) {
  const { personas } = data.transcripts;
  data.personas ??= new Map(personas.map((each) => [`${each.suite}\n${each.persona_id}`, each]));
  return data.personas.get(`${suite}\n${persona_id}`) ?? {};
}

function talksOf(suite) {
  const { conversations, excerpts } = data.transcripts;
  const parts = ofSuite(excerpts, suite).map((talk) => ({ ...talk, excerpt: true }));
  return [...ofSuite(conversations, suite), ...parts];
}

// A logged reply is only the history that a replayed model was given.
function repliesOf(suite) {
  return talksOf(suite).flatMap((talk) =>
    talk.rounds.filter((turn) => !turn.logged).map((turn) => ({ talk, turn })),
  );
}

function tasksOf({ suite, task: wanted }) {
  const matches = (each) => [each.task, `dimension:${each.dimension}`].includes(wanted);
  return ofSuite(data.tasks, suite).filter(matches).map((each) => each.task);
}

// Each word, and each phrase in quotation marks. One that is still being typed has no closing mark.
function termsOf(search = "") {
  const terms = search.matchAll(TERM);
  return [...terms].map(([, phrase, word]) => phrase ?? word).filter((term) => term.trim());
}

// A keyboard and a model seldom give a quote or an apostrophe the same shape.
function patternsOf(search) {
  const source = (term) => literalPattern(term).source.replace(ANY_QUOTE, ANY_QUOTE.source);
  return termsOf(search).map((term) => new RegExp(source(term), "giu"));
}

// A slice of logs is an attribute and its value, in JSON. The value is null where it is lacking.
function sliceOf(slice) {
  try {
    const [attribute, value] = JSON.parse(slice);
    return { attribute: String(attribute), value: value === null ? null : String(value) };
  } catch {
    return null;
  }
}

function inSlice({ attributes = [] }, { attribute, value }) {
  return (new Map(attributes).get(attribute) ?? null) === value;
}

function sliceInSql({ attribute, value }) {
  const having = `select suite, item_id from conversation_attributes where attribute = ${sqlText(attribute)}`;
  if (value === null) return `(suite, item_id) not in (${having})`;
  return `(suite, item_id) in (${having} and value = ${sqlText(value)})`;
}

// `searchedInSql` must name the same texts.
function searched({ talk, turn }, within) {
  if (within) return turn.text ?? "";
  const { name, persona } = personaOf(talk);
  return [
    ...[talk.item_id, name, persona, talk.scene, turn.question, turn.reference, turn.text, turn.detail],
    ...(turn.marks ?? []).flatMap(({ expected, reason, detail }) => [expected, reason, detail]),
    ...(turn.lapses ?? []).map(({ judge, reason }) => judge && reason),
  ].join("\n");
}

function searchedInSql(within) {
  if (within) return "r.text";
  const all = (texts, table, key, more = "") =>
    `(select string_agg(concat_ws(chr(10), ${texts}), chr(10)) from ${table} x ` +
    `where ${key.map((column) => `x.${column} = r.${column}`).join(" and ")}${more})`;
  const reply = ["suite", "model", "item_id", "round"];
  const texts = [
    "r.item_id, r.question, r.text, r.detail",
    all("x.name, x.persona", "personas", ["suite", "persona_id"]),
    all("x.scene, if(x.round = r.round, x.reference, null)", "items", ["suite", "item_id"]),
    all("x.expected, x.reason, x.detail", "judgments", reply),
    all("x.reason", "lapses", reply, " and x.source <> 'check'"),
  ];
  return `concat_ws(chr(10), ${texts.join(", ")})`;
}

function repliesFound(state) {
  const { suite, model, task, persona, round, show, kind, order, search, within } = state;
  const [tasks, patterns, slice] = [tasksOf(state), patternsOf(search), sliceOf(state.slice)];
  const hasEvery = (text) => patterns.every((pattern) => text.search(pattern) >= 0);
  const tests = [
    model && (({ talk }) => talk.model === model),
    task && (({ talk }) => tasks.includes(talk.task)),
    persona && (({ talk }) => talk.persona_id === persona),
    slice && (({ talk }) => inSlice(talk, slice)),
    round && (({ turn }) => String(turn.round) === round),
    show && SHOWS[show].test,
    kind && (({ turn }) => turn.lapses?.some((lapse) => [lapse.kind, ANY_KIND].includes(kind))),
    patterns.length && ((reply) => hasEvery(searched(reply, within))),
  ].filter(Boolean);
  const direction = order === "best" ? -1 : 1;
  const score = ({ turn }) => (turn.score ? direction * turn.score : 9);
  const lapses = ({ turn }) => direction * (turn.lapses?.length ?? 0);
  return repliesOf(suite)
    .filter((reply) => tests.every((test) => test(reply)))
    .sort((a, b) => score(a) - score(b) || lapses(b) - lapses(a));
}

// A terminal would act on a control character as it is pasted, even between quotes.
function sqlText(text) {
  const spelt = (control) => `' || chr(${control.charCodeAt(0)}) || '`;
  return `'${text.replaceAll("'", "''").replace(/[\p{Cc}\xa0]/gu, spelt)}'`;
}

function shellWord(text) {
  if (/^[\w.-]+$/.test(text)) return text;
  return /["$`\\!]/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : `"${text}"`;
}

// One row for each lapse if the view is of lapses, and otherwise for each judge's mark.
function commandFor(state) {
  const { suite, model, task, persona, round, show, kind, search, within } = state;
  const terms = patternsOf(search).map(({ source }) => `regexp_matches(searched, ${sqlText(source)}, 'i')`);
  const slice = sliceOf(state.slice);
  const conditions = [
    `suite = ${sqlText(suite)}`,
    "not logged",
    // The page does not know the folders that were left out of a model's name.
    model && (model.includes("…") ? "model like " : "model = ") + sqlText(model.replace("…", "%")),
    task && `r.task in [${tasksOf(state).map(sqlText).join(", ")}]`,
    persona && `r.persona_id = ${sqlText(persona)}`,
    slice && sliceInSql(slice),
    round && `round = ${round}`,
    show && SHOWS[show].sql,
    kind && kind !== ANY_KIND && `kind = ${sqlText(kind)}`,
    ...terms,
  ];
  const key = "using (suite, model, item_id, round)";
  const sql = [
    "select model, item_id, round, r.question, text, s.score,",
    kind ? "kind, source, quote, reason" : "judge, criterion, j.score as mark, reason",
    terms.length ? `from (select *, ${searchedInSql(within)} as searched from responses r) r` : "from responses r",
    `left join reply_scores s ${key}`,
    kind ? `join lapses ${key}` : `left join judgments j ${key}`,
    `where ${conditions.filter(Boolean).join(" and ")} order by s.score, model, item_id, round`,
  ];
  return `rolecall query --run ${shellWord(data.run)} --format csv ${shellWord(sql.join(" "))}`;
}
