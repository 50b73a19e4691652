// Two versions side by side, at #versions?suite=S&a=BASELINE&b=CANDIDATE&list=falls&item=ITEM.
// versions/contents.py writes the data, in which a pair's lists are stored one way round.
if (document.getElementById("versions-data")) {
  const FIRST_ENTRIES = 8;
  const LEAP = 2;
  const LISTS = ["falls", "gains", "lost"];
  const { suites, alone } = JSON.parse(document.getElementById("versions-data").textContent);
  const section = document.getElementById("versions");
  const changes = section.querySelector(".changes");
  const selects = Object.fromEntries([...section.querySelectorAll("select")].map((s) => [s.name, s]));
  const lookUp = (pairs, key) => pairs.find(([name]) => name === key)?.[1];
  const command = (text) => make("code", "command", `rolecall ${text}`);

  // After an edit of its cards, a suite may come twice: against the run before, and model against model.
  for (const [n, suite] of suites.entries()) {
    const first = suites.findIndex((each) => each.suite === suite.suite);
    suite.key = first === n ? suite.suite : `${suite.suite} ${n - first + 1}`;
  }

  // What an address means. One that names a version that this file lacks gets the first pair.
  const choiceOf = (state) => {
    const suite = suites.find((each) => each.key === state.suite) ?? suites[0];
    const named = [state.a, state.b].map((id) => suite.versions.findIndex((v) => v.id === id));
    const known = !named.includes(-1) && named[0] !== named[1];
    const [a, b] = known && !alone ? named : suite.first;
    const filled = LISTS.find((name) => listOf({ suite, a, b }, name).total);
    const list = LISTS.includes(state.list) ? state.list : (filled ?? "falls");
    const plain = { suite: suite.key, a: suite.versions[a].id, b: suite.versions[b].id, list };
    const stray = (!known && (state.a || state.b)) || (state.suite && state.suite !== suite.key);
    return { suite, a, b, list, plain, stray, item: stray ? null : state.item, all: state.all };
  };

  const listOf = ({ suite, a, b }, list) => {
    const turned = a > b;
    const stored = turned ? { falls: "gains", gains: "falls", lost: "lost" }[list] : list;
    const { total, entries } = suite.lists[`${Math.min(a, b)} ${Math.max(a, b)} ${stored}`] ?? { total: 0, entries: [] };
    const read = ([number, ...figures]) => {
      const [item, persona, task, quoted] = suite.items[number];
      const both = (at) => (turned ? [figures[at + 1], figures[at]] : [figures[at], figures[at + 1]]);
      const talks = [a, b].map((side) => suite.talks[`${side} ${number}`]);
      return { item, persona, task, quoted, talks, scores: both(0), lapses: both(2), lost: both(4) };
    };
    return { total, entries: entries.map(read) };
  };

  // `key` finds the link again after the view is drawn anew, to give it the focus back.
  const link = (key, state, className, ...children) => {
    const anchor = make("a", className, ...children);
    anchor.href = viewAddress("versions", state);
    anchor.dataset.key = key;
    return anchor;
  };

  const spokenIn = (suite, className, ...nodes) =>
    Object.assign(make("p", className, ...nodes), { lang: suite.language });

  const said = (suite, label, text, className = "") =>
    text && make("div", `asked ${className}`, make("small", "", label), spokenIn(suite, "", text));

  const differenceTag = ([before, after]) => {
    const by = after - before;
    const tone = by < 0 ? "bad" : by > 0 ? "good" : "";
    return make("span", `tag ${tone}`, `${by > 0 ? "+" : ""}${by.toFixed(2)}`);
  };

  const lapseLine = (suite, { kind, quote, reason, omission }) =>
    make(
      "div",
      "slip",
      make("b", "", kindName(kind)),
      spokenIn(suite, "", omission && `${t("transcripts.lacks")} `, make("q", "", quote)),
      reason && make("p", "", reason),
    );

  const markLine = (suite, task, { judge, criterion, score, reason, status }) => {
    const title = lookUp(suite.criteria, `${task} ${criterion}`) ?? criterion;
    const given = score ? t("versions.score", { score }) : word("status", status);
    const head = make("div", "", make("b", "", given), " ", make("small", "", `${judge} · ${title}`));
    return make("div", "reason", head, reason && make("p", "", reason));
  };

  const replyCell = ({ suite }, entry, side, role, turn, ownQuestion) => {
    const name = make("b", "", `${t(`versions.${role}`)} · ${suite.versions[side].label}`);
    if (!turn) return make("div", `side ${role}`, make("header", "", name), make("p", "gone", t("versions.no_round")));
    const { text, score, lost, status, detail, lapses = [], marks = [] } = turn;
    const tags = [
      lost && make("span", "tag unsure", t(status ? "versions.lost_reply" : "versions.lost_verdict")),
      score && make("span", "points", t("versions.score", { score: score.toFixed(2) })),
      turn.logged && make("span", "tag", t("transcripts.logged")),
      turn.cut_off && make("span", "tag", t("transcripts.cut_off")),
    ];
    const cause = status ? [word("status", status), detail].filter(Boolean).join(": ") : t("transcripts.no_words");
    const reasons = make("details", "", make("summary", "", t("versions.reasons")), marks.map((mark) => markLine(suite, entry.task, mark)));
    reasons.open = entry.talks.every((talk) => !talk?.[1]);
    return make(
      "div",
      `side ${role}`,
      make("header", "", name, tags),
      ownQuestion && said(suite, t("versions.user"), turn.question),
      text ? spokenIn(suite, "text", withQuotes(text, lapses)) : make("p", "gone", cause),
      said(suite, t("transcripts.calls"), turn.calls),
      lapses.map((lapse) => lapseLine(suite, lapse)),
      marks.length && reasons,
    );
  };

  const roundBlock = (choice, entry, round) => {
    const { suite, a, b } = choice;
    const [one, other] = entry.talks.map((talk) => talk?.find((turn) => turn.round === round));
    // In a simulated round, each version is asked its own question.
    const own = one?.question && other?.question && one.question !== other.question;
    const scored = one?.score && other?.score;
    return make(
      "div",
      "round",
      make("h4", "", t("versions.round", { round }), " ", scored && differenceTag([one.score, other.score])),
      !own && said(suite, t("versions.user"), one?.question ?? other?.question),
      said(suite, t("transcripts.reference"), one?.reference ?? other?.reference, "aside"),
      make("div", "sides", replyCell(choice, entry, a, "baseline", one, own), replyCell(choice, entry, b, "candidate", other, own)),
    );
  };

  // The rounds whose lapses or losses differ, or whose score leapt. Failing those, any whose score differs.
  const tellingRounds = (entry, rounds) => {
    const pairs = rounds.map((round) => entry.talks.map((talk) => talk.find((turn) => turn.round === round) ?? {}));
    const faults = ({ lapses = [], lost, round }) => JSON.stringify([[...new Set(lapses.map(({ kind }) => kind))], lost, round]);
    const gap = ([one, other]) => Math.abs(one.score - other.score);
    const tests = [(pair) => faults(pair[0]) !== faults(pair[1]) || gap(pair) >= LEAP, (pair) => gap(pair) > 0];
    return tests.map((test) => rounds.filter((_, n) => test(pairs[n]))).find((found) => found.length) ?? rounds;
  };

  // Each stretch of other rounds is folded where it stands.
  const roundBlocks = (choice, entry, rounds) => {
    const telling = tellingRounds(entry, rounds);
    const stretches = [];
    for (const round of rounds) {
      const last = stretches.at(-1);
      if (last && !telling.includes(last[0]) && !telling.includes(round)) last.push(round);
      else stretches.push([round]);
    }
    return stretches.flatMap((stretch) => {
      const blocks = stretch.map((round) => roundBlock(choice, entry, round));
      const label = t("versions.unchanged", { count: stretch.length });
      return telling.includes(stretch[0]) ? blocks : make("details", "unchanged", make("summary", "", label), blocks);
    });
  };

  const conversations = (choice, entry) => {
    const { suite, a, b } = choice;
    // A side with no such conversation has an empty one. One that did not fit has none.
    if (entry.talks.includes(undefined)) {
      const commands = [a, b].map((side) => command(`show ${entry.quoted} ${suite.versions[side].flags}`));
      return make("div", "both", make("p", "note", t("versions.not_held"), commands));
    }
    const turns = entry.talks.flat();
    const rounds = [...new Set(turns.map(({ round }) => round))].sort((x, y) => x - y);
    return make(
      "div",
      "both",
      said(suite, t("transcripts.persona"), lookUp(suite.personas, entry.persona), "aside"),
      said(suite, t("transcripts.scene"), turns[0]?.scene, "aside"),
      roundBlocks(choice, entry, rounds),
    );
  };

  const entryRow = (choice, entry) => {
    const { scores, lapses, lost, item } = entry;
    const open = item === choice.item;
    const scored = scores[0] !== null;
    const figures = [
      scored && make("span", "", `${scores[0].toFixed(2)} → ${scores[1].toFixed(2)}`),
      scored && differenceTag(scores),
      lapses[0] && make("span", "tag bad", t("versions.added", { count: lapses[0] })),
      lapses[1] && make("span", "tag good", t("versions.dropped", { count: lapses[1] })),
      lost[0] && make("span", "tag unsure", t("versions.baseline_lost", { count: lost[0] })),
      lost[1] && make("span", "tag unsure", t("versions.candidate_lost", { count: lost[1] })),
    ];
    const task = choice.suite.tasks[1] && lookUp(choice.suite.tasks, entry.task);
    const name = make("span", "name", make("b", "", lookUp(choice.suite.names, entry.persona) ?? entry.persona), make("small", "", [task, item].filter(Boolean).join(" · ")));
    const state = { ...choice.plain, all: choice.all, item: open ? "" : item };
    const opener = link(`item ${item}`, state, "entry", name, make("span", "figures", figures));
    opener.setAttribute("aria-expanded", open);
    return make("li", "", opener, open && conversations(choice, entry));
  };

  const draw = (choice) => {
    const { suite, a, b, list, plain } = choice;
    const fill = (select, options, chosen) => {
      select.replaceChildren(...options.map(([label, value]) => new Option(label, value)));
      select.value = chosen;
    };
    const versions = suite.versions.map(({ label, id }) => [label, id]);
    fill(selects.suite, suites.map((each) => [each.since_edit ? t("versions.since_edit", each) : each.title, each.key]), suite.key);
    fill(selects.a, versions, plain.a);
    fill(selects.b, versions, plain.b);
    for (const gate of section.querySelectorAll(".gate")) {
      gate.hidden = gate.dataset.pair !== `${suites.indexOf(suite)} ${a} ${b}`;
    }
    // Logs from two sources have no conversation in common.
    if (suite.logs && suite.versions[a].model !== suite.versions[b].model) {
      const gated = section.querySelector(".gate:not([hidden])");
      return changes.replaceChildren(gated ? "" : make("p", "alert", t("versions.other_logs")));
    }
    const tabs = LISTS.map((name) => {
      const label = t(`versions.list_${name}`, { count: listOf(choice, name).total });
      const tab = link(`list ${name}`, { ...plain, list: name }, "", label);
      tab.setAttribute("aria-current", name === list);
      return tab;
    });
    const { total, entries } = listOf(choice, list);
    const at = entries.findIndex(({ item }) => item === choice.item);
    const shown = choice.all || at >= FIRST_ENTRIES ? entries : entries.slice(0, FIRST_ENTRIES);
    const gated = section.querySelector(".gate:not([hidden])");
    const compare = command(`compare ${suite.versions[a].quoted} ${suite.versions[b].quoted} --suite ${suite.quoted} --format html > compare.html`);
    const everything = command('query --run all --format csv "from reply_scores"');
    const order = list === "lost" ? "lost" : suite.judged ? "scores" : "lapses";
    changes.replaceChildren(make(
      "div",
      "",
      (choice.stray || (choice.item && at < 0)) && make("p", "alert", t("versions.stray")),
      !gated && make("p", "alert", t("versions.not_gated"), compare.cloneNode(true)),
      make("div", "tabs", tabs),
      make("p", "how", total ? t(`versions.order_${order}`) : t("versions.none")),
      suite.without.length && make("p", "how", t("versions.without", { judges: suite.without })),
      make("ol", "", shown.map((entry) => entryRow(choice, entry))),
      shown.length < entries.length &&
        link(`item ${entries[shown.length].item}`, { ...plain, item: choice.item, all: "1" }, "more", t("versions.more", { count: entries.length })),
      entries.length < total &&
        make("p", "note", t(alone ? "versions.rest_alone" : "versions.rest", { count: entries.length, total }), alone ? everything : compare),
    ));
  };

  // A card's line may be a whole paragraph, so what differs in it is marked.
  for (const old of section.querySelectorAll(".diff .dropped:has(+ .added)")) {
    const lines = [old, old.nextElementSibling];
    const [one, other] = lines.map((line) => line.textContent.slice(1).match(/[\p{LC}\d]+|./gsu) ?? []);
    const alike = (x, y) => [...x, null].findIndex((word, n) => word !== y[n]);
    const start = alike(one, other);
    const end = alike(one.slice(start).reverse(), other.slice(start).reverse());
    if (!start && end < 2) continue;
    [one, other].forEach((words, n) => {
      const part = (from, to) => words.slice(from, to).join("");
      const differing = part(start, words.length - end);
      lines[n].replaceChildren("-+"[n], part(0, start), differing && make("b", "", differing), part(words.length - end));
    });
  }

  const keyed = (key) => [...changes.querySelectorAll("a")].find((each) => each.dataset.key === key);
  let drawn = null;
  const view = linkedView("versions", (state) => {
    const choice = choiceOf(state ?? {});
    const address = viewAddress("versions", state ?? {});
    if (address === drawn) return;
    const focused = document.activeElement.dataset?.key;
    const stayed = drawn && section.contains(document.activeElement);
    drawn = address;
    draw(choice);
    const opened = choice.item && keyed(`item ${choice.item}`);
    if (focused) keyed(focused)?.focus();
    // A link from elsewhere leads to what it names.
    else if (state && !stayed) (opened || section).scrollIntoView();
  });

  section.addEventListener("change", ({ target }) => {
    const [suite, a, b] = [selects.suite.value, selects.a.value, selects.b.value];
    const before = choiceOf(viewState("versions") ?? {});
    const { versions } = suites.find((each) => each.key === suite);
    // To choose the other side's version swaps the two.
    const pair = a === b ? { a: before.plain.b, b: before.plain.a } : { a, b };
    const kept = target !== selects.suite || [a, b].every((id) => versions.some((v) => v.id === id));
    view.open({ suite, ...(kept && pair), list: viewState("versions")?.list });
  });
}
