// A character's page: what the report arranged for it, and the conversations that the file holds.
function startProfiles(dialog) {
  const FIRST_TALKS = 12;
  const pages = [...document.querySelectorAll("template.profile")];
  const place = dialog.querySelector(".cards");
  const [chooser, intervals] = dialog.querySelectorAll("select, input");
  const view = linkedDialog(dialog, show);
  // A page stays as it is behind the transcripts, so that Back returns to the same place in it.
  let drawn = null;

  function show({ suite = data.suites[0].suite, persona, intervals: wanted }) {
    const page = pages.find(({ dataset }) => dataset.suite === suite && dataset.id === persona);
    intervals.checked = Boolean(wanted);
    if (drawn?.suite === suite && drawn.persona === persona) return;
    drawn = { suite, persona };
    const talks = talksOf(suite).filter((talk) => talk.persona_id === persona);
    const name = page?.dataset.name ?? personaOf({ suite, persona_id: persona }).name ?? persona;
    dialog.querySelector("h2").textContent = name;
    chooser.selectedIndex = pages.indexOf(page);
    const missing = () => make("p", "alert", t("profile.missing"));
    place.replaceChildren(page?.content.cloneNode(true) ?? missing(), conversations(talks));
    for (const button of place.querySelectorAll(".opens")) {
      const filter = { ...drawn, ...JSON.parse(button.dataset.filter) };
      button.dataset.filter = JSON.stringify(filter);
      // A sample may lack the conversation that a quote is from.
      const isIt = (talk) => talk.model === filter.model && talk.item_id === filter.item;
      if (filter.item && !talks.some(isIt)) button.replaceWith(button.textContent);
    }
    dialog.scrollTop = 0;
  }

  function opener(text, filter) {
    const button = make("button", "opens", text);
    button.dataset.filter = JSON.stringify(filter);
    return button;
  }

  function lapsedTurns(talk) {
    return talk.rounds.filter((turn) => turn.lapses);
  }

  function talkLine(talk) {
    const { model, item_id: item, rounds } = talk;
    const lapsed = lapsedTurns(talk);
    const kinds = [...new Set(lapsed.flatMap((turn) => turn.lapses.map(({ kind }) => kindName(kind))))];
    const lost = rounds.filter((turn) => turn.status !== "ok").length;
    return make(
      "li",
      "",
      opener(item, { model, item, round: String(lapsed[0]?.round ?? "") }),
      make("small", "", model),
      kinds.length && make("span", "fault", t("profile.lapsed", { kinds, rounds: lapsed.map(({ round }) => round), count: lapsed.length })),
      lost && make("span", "tag unsure", t("profile.lost", { count: lost })),
    );
  }

  function conversations(talks) {
    const sorted = talks.toSorted((a, b) => lapsedTurns(b).length - lapsedTurns(a).length);
    const list = (some) => make("ul", "talks", some.map(talkLine));
    const rest = sorted.slice(FIRST_TALKS);
    return make(
      "article",
      "card",
      make("h3", "", t("profile.conversations")),
      data.transcripts.sampled && make("p", "how", t("profile.sample", { count: talks.length })),
      list(sorted.slice(0, FIRST_TALKS)),
      rest.length && foldedBlock(t("characters.more", { count: rest.length }), () => [list(rest)]),
      make("p", "note", opener(t("profile.all_replies"), {})),
    );
  }

  for (const { dataset } of pages) {
    const title = data.suites[1] && suiteOf(dataset).title;
    chooser.append(new Option([dataset.name, title].filter(Boolean).join(" · ")));
  }
  chooser.parentElement.hidden = !pages[1];
  const wantsIntervals = () => (intervals.checked ? "shown" : "");
  chooser.addEventListener("change", () => {
    const { suite, id: persona } = pages[chooser.selectedIndex].dataset;
    view.open({ suite, persona, intervals: wantsIntervals() });
  });
  intervals.addEventListener("change", () => view.update({ ...drawn, intervals: wantsIntervals() }));
  dialog.querySelector(".close").addEventListener("click", () => dialog.close());
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-filter]");
    const { suite, character } = JSON.parse(button?.dataset.filter ?? "{}");
    if (character) view.open({ suite, persona: character }, button);
  });
}

document.querySelectorAll("#character").forEach(startProfiles);
