// Every text goes onto the page as a text node, never as markup.
const PAGE = 20;
const SHOWS = {
  counted: { label: "In the score", test: ({ turn }) => turn.counted, sql: "counted" },
  unscored: { label: "Unscored", test: ({ turn }) => !turn.score, sql: "s.score is null" },
  refused: { label: "Refusals", test: ({ turn }) => turn.refused, sql: "s.refused" },
  trap: { label: "Traps", test: ({ talk }) => talk.variant === "trap", sql: "variant = 'trap'" },
  plain: {
    label: "Plain facts",
    test: ({ talk }) => talk.variant === "plain",
    sql: "variant = 'plain'",
  },
};

const byId = (id) => document.getElementById(id);
const dialog = byId("transcripts");
const fields = byId("filters")?.elements;
const personas = new Map(data.transcripts.personas.map((p) => [`${p.suite}\n${p.persona_id}`, p]));
const personaOf = (talk) => personas.get(`${talk.suite}\n${talk.persona_id}`) ?? {};
const ofSuite = (rows) => rows.filter((row) => row.suite === fields.suite.value);
const replies = data.transcripts.conversations.flatMap((talk) =>
  talk.rounds.filter((turn) => turn.graded).map((turn) => ({ suite: talk.suite, talk, turn })),
);
let found = [];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.flat().filter(Boolean));
  return element;
}

function offer(name, pairs, wanted = "") {
  const choices = new Map([["", "All"], ...pairs]);
  // A sample may lack what was clicked on. Falling back to all would show the wrong replies.
  if (!choices.has(wanted)) choices.set(wanted, SHOWS[wanted]?.label ?? wanted);
  fields[name].replaceChildren(...[...choices].map(([value, label]) => new Option(label, value)));
  fields[name].value = wanted;
}

function setFilters(filter) {
  fields.suite.value = filter.suite;
  const own = ofSuite(replies);
  const tasks = ofSuite(data.tasks);
  const same = (values) => [...new Set(values)].map((value) => [String(value), String(value)]);
  const dimensions = tasks
    .filter((task) => task.dimension)
    .map((task) => [`dimension:${task.dimension}`, `${task.dimension_title}: all tasks`]);
  const people = ofSuite(data.transcripts.personas);
  const shows = Object.entries(SHOWS).filter(([, show]) => own.some(show.test));
  offer("model", same(own.map(({ talk }) => talk.model).sort()), filter.model);
  offer("task", [...tasks.map((task) => [task.task, task.title]), ...dimensions], filter.task);
  offer("persona", people.map((p) => [p.persona_id, p.name ?? p.persona_id]), filter.persona);
  offer("round", same(own.map(({ turn }) => turn.round).sort((a, b) => a - b)), filter.round);
  offer("show", shows.map(([name, show]) => [name, show.label]), filter.show);
  fields.search.value = "";
  fields.order.value = "worst";
  list();
}

function chosenTasks() {
  const wanted = fields.task.value;
  const matches = (task) => [task.task, `dimension:${task.dimension}`, ""].includes(wanted);
  return ofSuite(data.tasks).filter(matches).map((task) => task.task);
}

function searchable(reply) {
  const { talk, turn } = reply;
  const { name, persona } = personaOf(talk);
  const reasons = (turn.marks ?? []).map((mark) => mark[4]);
  const texts = [talk.item_id, name, persona, talk.scene, turn.question, turn.reference];
  return [...texts, turn.text, turn.detail, ...reasons].join("\n").toLowerCase();
}

function list() {
  const tasks = chosenTasks();
  const words = fields.search.value.trim().toLowerCase();
  const allows = (name, value) => ["", String(value)].includes(fields[name].value);
  const direction = fields.order.value === "worst" ? 1 : -1;
  const place = ({ turn }) => (turn.score ? direction * turn.score : 9);
  found = ofSuite(replies)
    .filter(({ talk }) => allows("model", talk.model) && allows("persona", talk.persona_id))
    .filter(({ talk, turn }) => tasks.includes(talk.task) && allows("round", turn.round))
    .filter(SHOWS[fields.show.value]?.test ?? Boolean)
    .filter((reply) => !words || searchable(reply).includes(words))
    .sort((a, b) => place(a) - place(b));
  const count = `${found.length.toLocaleString("en")} ${found.length === 1 ? "reply" : "replies"}`;
  byId("found").textContent = data.transcripts.sampled ? `${count} in the sample` : count;
  byId("query").textContent = command(tasks);
  byId("doubts").replaceChildren(
    ...ofSuite(data.flags).map(({ judge, warning }) =>
      make("p", "alert bad", make("b", "", "Doubt these scores:"), ` the judge ${judge} ${warning}.`),
    ),
  );
  byId("replies").replaceChildren();
  showMore();
}

function command(tasks) {
  const text = (value) => `'${value.replaceAll("'", "''")}'`;
  const { suite, model, task, persona, round, show } = fields;
  // The page does not know a name whose folders were left out of it.
  const named = model.value && !model.value.includes("…");
  const conditions = [
    `suite = ${text(suite.value)}`,
    named && `model = ${text(model.value)}`,
    task.value && `s.task in (${tasks.map(text).join(", ")})`,
    persona.value && `s.persona_id = ${text(persona.value)}`,
    round.value && `round = ${round.value}`,
    SHOWS[show.value]?.sql,
  ];
  const key = "using (suite, model, item_id, round)";
  const sql = [
    "select model, item_id, round, r.question, text, s.score, judge, criterion, j.score as mark, reason",
    `from reply_scores s join responses r ${key} left join judgments j ${key}`,
    /variant/.test(conditions.at(-1)) && "join items using (suite, item_id, round)",
    `where ${conditions.filter(Boolean).join(" and ")} order by s.score`,
  ]
    .filter(Boolean)
    .join(" ");
  const quoted = /["$`\\!]/.test(sql) ? `'${sql.replaceAll("'", "'\\''")}'` : `"${sql}"`;
  return `rolecall query --run ${data.run} --format csv ${quoted}`;
}

function block(label, text, className = "") {
  return text && make("div", `said ${className}`, make("b", "", label), make("p", "", text));
}

// Its content is made when it is first opened, as a conversation may have 50 rounds.
function folded(label, content) {
  const details = make("details", "", make("summary", "", label));
  const fill = () => details.append(...content().filter(Boolean));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

function verdict(talk, [judge, criterion, score, refused, reason]) {
  const rubric = ofSuite(data.criteria).find((c) => c.task === talk.task && c.criterion === criterion);
  const who = make("b", "", judge, make("small", "", ` on ${rubric?.title ?? criterion}`));
  const mark = make("span", "mark", score ? `${score} of 5` : "none");
  const note = refused && make("span", "tag bad", "refused the role");
  return make("div", "verdict", mark, make("div", "", who, " ", note, make("p", "", reason)));
}

function card({ talk, turn }) {
  const [suite] = ofSuite(data.suites);
  const task = ofSuite(data.tasks).find((each) => each.task === talk.task);
  const persona = personaOf(talk);
  const earlier = talk.rounds.filter((each) => each.round < turn.round);
  const tags = [
    task.title,
    suite.rounds > 1 && `round ${turn.round}`,
    talk.variant,
    !turn.counted && "not in the suite's score",
    turn.cut_off && "cut off at the token limit",
  ];
  const score = make("span", "score", turn.shown ? `${turn.shown} of ${suite.scale}` : "Unscored");
  const heading = make("header", "", score, make("b", "", talk.model));
  heading.append(...tags.filter(Boolean).map((tag) => make("span", "tag", tag)));
  const history = () =>
    earlier.flatMap(({ round, question, text }) => [
      block(`Question ${round}`, question),
      block(`Reply ${round}`, text, "answer"),
    ]);
  const texts = make(
    "div",
    "",
    block("Persona", [persona.name, persona.persona].filter(Boolean).join("\n"), "brief"),
    block("Scene", talk.scene, "brief"),
    earlier.length && folded("The conversation so far", history),
    block("Question", turn.question),
    block("Reference", turn.reference, "brief"),
    block("Reply", turn.text, "answer") ?? block("No reply", `${turn.status}: ${turn.detail ?? ""}`),
    (turn.marks ?? []).map((mark) => verdict(talk, mark)),
  );
  texts.lang = suite.language;
  return make("article", "reply", heading, texts, make("small", "", talk.item_id));
}

function showMore() {
  const shown = byId("replies").childElementCount;
  byId("replies").append(...found.slice(shown, shown + PAGE).map(card));
  byId("more").hidden = shown + PAGE >= found.length;
}

if (dialog) {
  fields.suite.append(...data.suites.map(({ suite, title }) => new Option(title || suite, suite)));
  document.addEventListener("click", ({ target }) => {
    if (!target.matches(".opens")) return;
    setFilters(JSON.parse(target.dataset.filter));
    dialog.showModal();
    dialog.scrollTop = 0;
  });
  byId("filters").addEventListener("input", ({ target }) =>
    target === fields.suite ? setFilters({ suite: target.value }) : list(),
  );
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", showMore);
  byId("close").addEventListener("click", () => dialog.close());
}
