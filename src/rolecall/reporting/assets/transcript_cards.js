// One reply, or one whole conversation, with its lapses' quotes and the search's words marked.

// Gives the spans of a view's search words in a text: in a reply, and in any other text.
function highlighter({ search, within }) {
  const patterns = patternsOf(search);
  const inReply = (text) => patterns.flatMap((pattern) => spansOf(text, pattern, "match"));
  const inOther = within ? () => [] : inReply;
  return { inReply, inOther, other: (text) => text && marked(text, inOther(text)) };
}

function suiteOf(talk) {
  return ofSuite(data.suites, talk.suite)[0];
}

function spoken(talk, ...nodes) {
  return Object.assign(make("p", "", ...nodes), { lang: suiteOf(talk).language });
}

function saidBlock(talk, label, nodes, className = "") {
  return nodes && make("div", `said ${className}`, make("b", "", label), spoken(talk, nodes));
}

// Its content is made when it is first opened, as a conversation may have 50 rounds.
function foldedBlock(label, content) {
  const details = make("details", "", make("summary", "", label));
  const fill = () => details.append(...content().filter(Boolean));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

function settingBlocks(talk, light) {
  const { name, persona } = personaOf(talk);
  const text = [name, persona].filter(Boolean).join("\n");
  return [
    saidBlock(talk, t("transcripts.persona"), light.other(text), "brief"),
    saidBlock(talk, t("transcripts.scene"), light.other(talk.scene), "brief"),
  ];
}

function replyBlock(talk, turn, light, label = t("transcripts.reply")) {
  const { text, lapses = [], status, detail } = turn;
  if (text) return saidBlock(talk, label, withQuotes(text, lapses, light.inReply(text)), "answer");
  if (status === "ok") return saidBlock(talk, label, t("transcripts.no_words"), "brief");
  const cause = [word("status", status), detail].filter(Boolean).join(": ");
  return saidBlock(talk, t("transcripts.no_reply"), light.other(cause));
}

function callsBlock(talk, { calls, lapses = [] }) {
  return saidBlock(talk, t("transcripts.calls"), calls && withQuotes(calls, lapses), "calls");
}

// What a reply lacks has no place in it, so it is marked where it was said before.
function omissionBlocks(talk, turn, quote) {
  const lacks = make("p", "lacks", t("transcripts.lacks"), " ", make("q", "", quote));
  const texts = talk.rounds
    .filter(({ round }) => round <= turn.round)
    .flatMap(({ round, question, text }) => [[round, question], [round, text]])
    .slice(0, -1);
  const [round, text] = texts.find(([, each]) => each?.includes(quote)) ?? [];
  if (!text) return [lacks];
  const spans = quoteSpans(text, quote).map((span) => ({ ...span, className: "told" }));
  const label = make("small", "", t("transcripts.said_in", { round }));
  return [lacks, make("div", "earlier", label, spoken(talk, marked(text, spans)))];
}

function lapseBlock(talk, turn, lapse, light) {
  const { kind, judge, quote, reason, omission } = lapse;
  const finder = judge ? t("transcripts.by_judge", { judge }) : t("transcripts.by_check");
  const title = make("div", "", make("b", "", kindName(kind)), " ", make("small", "", finder));
  // With several lapses, the marks alone do not say which words are whose.
  const unclear =
    lapse.mark === "wrong" || turn.lapses.some((other) => other.quote !== quote) || !turn.text?.includes(quote);
  const words = omission ? omissionBlocks(talk, turn, quote) : unclear && spoken(talk, make("q", "", quote));
  const why = reason && make("p", "", judge ? light.other(reason) : reason);
  return make("div", "lapse", title, why, words, markButtons(lapse));
}

function markBlock(talk, mark, light) {
  const same = ({ task, criterion }) => task === talk.task && criterion === mark.criterion;
  const criterion = ofSuite(data.criteria, talk.suite).find(same)?.title ?? mark.criterion;
  const tags = [
    mark.apart && make("span", "tag", t("transcripts.apart")),
    mark.idle && make("span", "tag", t("transcripts.idle")),
    mark.refused && make("span", "tag bad", t("transcripts.refused")),
    mark.failure && make("span", "tag bad", word("status", mark.failure)),
  ];
  const who = make("div", "who", make("b", "", mark.judge), make("small", "", criterion), tags);
  const texts = [
    mark.expected && make("p", "", make("small", "", t("transcripts.expected")), " ", light.other(mark.expected)),
    ...[mark.reason, mark.detail].map((text) => text && make("p", "", light.other(text))),
  ];
  const score = mark.score ? t("transcripts.score", { score: mark.score, top: 5 }) : "-";
  return make("div", "verdict", make("span", "mark", score), make("div", "", who, texts));
}

function roundBlocks(talk, turn, light) {
  return [
    saidBlock(talk, t("transcripts.question"), light.other(turn.question)),
    saidBlock(talk, t("transcripts.reference"), light.other(turn.reference), "brief"),
    replyBlock(talk, turn, light),
    callsBlock(talk, turn),
    ...[...(turn.lapses ?? []), ...(turn.wrong ?? [])].map((lapse) => lapseBlock(talk, turn, lapse, light)),
  ];
}

function roundHeader(talk, turn, ...names) {
  const suite = suiteOf(talk);
  const lost = SHOWS.unscored.test({ turn }) && t("transcripts.unscored");
  const score = turn.shown ? t("transcripts.score", { score: turn.shown, top: suite.scale }) : lost;
  const tags = [
    ofSuite(data.tasks, talk.suite)[1] && ofSuite(data.tasks, talk.suite).find(({ task }) => task === talk.task).title,
    suite.rounds > 1 && t("transcripts.round", { round: turn.round }),
    talk.variant && word("variant", talk.variant),
    turn.logged && t("transcripts.logged"),
    suite.judges && !turn.graded && !turn.logged && t("transcripts.ungraded"),
    turn.score && !turn.counted && t("transcripts.uncounted"),
    turn.cut_off && t("transcripts.cut_off"),
  ];
  const labels = tags.filter(Boolean).map((tag) => make("span", "tag", tag));
  return make("header", "", score && make("span", "score", score), names, labels);
}

function namesOf(talk) {
  return [make("b", "", talk.model), make("span", "", personaOf(talk).name ?? talk.persona_id)];
}

function focusableCard(...children) {
  return Object.assign(make("article", "reply", ...children), { tabIndex: -1 });
}

function replyCard({ talk, turn }, state, light) {
  const earlier = talk.rounds.filter(({ round }) => round < turn.round);
  const history = () =>
    earlier.flatMap((each) => [
      saidBlock(talk, t("transcripts.question_of", each), each.question),
      replyBlock(talk, each, highlighter({}), t("transcripts.reply_of", each)),
      callsBlock(talk, each),
    ]);
  const setting = () => settingBlocks(talk, light);
  const marks = () => (turn.marks ?? []).map((mark) => markBlock(talk, mark, light));
  // In a list of lapses the quote comes first, unless a search may have matched the rest.
  const brief = state.kind && (!state.search || state.within);
  const { suite, model, item_id: item } = talk;
  const { search, within } = state;
  const link = make("a", "whole", t("transcripts.whole"));
  // The list's filters ride along, so that a reload or a link can still lead back to them.
  const list = viewAddress("", state).slice("#?".length);
  link.href = viewAddress("transcripts", { suite, model, item, round: turn.round, search, within, list });
  return focusableCard(
    roundHeader(talk, turn, ...namesOf(talk)),
    brief ? foldedBlock(t("transcripts.persona"), setting) : setting(),
    !talk.excerpt && earlier.length && foldedBlock(t("transcripts.so_far"), history),
    roundBlocks(talk, turn, light),
    brief && turn.marks ? foldedBlock(t("transcripts.marks"), marks) : marks(),
    make("div", "foot", make("small", "", light.other(item)), talk.excerpt ? make("small", "", t("transcripts.excerpt")) : link),
  );
}

function conversationCards(talk, state) {
  const light = highlighter(state);
  const heading = make("header", "", namesOf(talk), make("small", "", talk.item_id));
  const note = talk.excerpt && make("p", "alert", t("transcripts.excerpt"));
  const rounds = talk.rounds.map((turn) => {
    const marks = () => turn.marks.map((mark) => markBlock(talk, mark, light));
    const folded = turn.marks && foldedBlock(t("transcripts.marks"), marks);
    const card = focusableCard(roundHeader(talk, turn), roundBlocks(talk, turn, light), folded);
    card.classList.toggle("opened", String(turn.round) === state.round);
    return card;
  });
  return [focusableCard(heading, note, settingBlocks(talk, light)), ...rounds];
}
