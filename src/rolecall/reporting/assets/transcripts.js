// The transcripts' dialog: a filtered list of replies, or one conversation, as the address says.
function startTranscripts(dialog) {
  const PAGE = 20;
  const byId = (id) => document.getElementById(id);
  const form = byId("filters");
  const fields = form.elements;
  const view = linkedDialog(dialog, show);
  // The list stays as it is behind a conversation, so that Back returns to the same place in it.
  let listed = null;

  function show(wanted) {
    const state = sound(wanted);
    byId("listing").hidden = Boolean(state.item);
    byId("conversation").hidden = byId("to-list").hidden = !state.item;
    byId("doubts").replaceChildren(...ofSuite(data.flags, state.suite).map(doubt));
    if (state.item) return showConversation(state);
    byId("conversation").replaceChildren();
    if (listed?.address === location.hash) {
      listed.link?.focus({ preventScroll: true });
      dialog.scrollTop = listed.top ?? 0;
    } else {
      fillForm(state);
      list();
      dialog.scrollTop = 0;
    }
    if (!document.activeElement.closest("dialog") || !document.activeElement.offsetParent) byId("close").focus();
  }

  // An address may be typed by hand, or come from another report.
  function sound(state) {
    return {
      ...state,
      suite: state.suite ?? data.suites[0].suite,
      round: /^\d+$/.test(state.round) ? state.round : "",
      show: Object.hasOwn(SHOWS, state.show) ? state.show : "",
      slice: sliceOf(state.slice) ? state.slice : "",
      order: state.order === "best" ? "best" : "",
      within: state.within ? "replies" : "",
    };
  }

  function doubt({ judge, warning }) {
    const cause = t("parts.doubted_judge", { judge, warning });
    return make("p", "alert bad", make("b", "", t("parts.doubt")), " ", cause);
  }

  function offer(name, pairs, wanted = "", label = wanted) {
    const choices = new Map(name === "suite" ? pairs : [["", t("transcripts.all")], ...pairs]);
    // A sample may lack what was clicked on. Falling back to all would show the wrong replies.
    if (!choices.has(wanted)) choices.set(wanted, label);
    fields[name].replaceChildren(...[...choices].map(([value, text]) => new Option(text, value)));
    fields[name].value = wanted;
  }

  function sliceName(slice) {
    const { attribute, value } = sliceOf(slice);
    return value === null ? t("logs.lacking", { attribute }) : t("parts.labelled", { label: attribute, text: value });
  }

  function fillForm(state) {
    const own = repliesOf(state.suite);
    const tasks = ofSuite(data.tasks, state.suite);
    const named = (values, name = String) => [...new Set(values)].map((each) => [String(each), name(each)]);
    const showName = (name) => name && t(`transcripts.show_${name}`);
    const dimensions = tasks
      .filter((task) => task.dimension)
      .map(({ dimension, dimension_title }) => [
        `dimension:${dimension}`,
        t("transcripts.dimension", { title: dimension_title }),
      ]);
    const people = ofSuite(data.transcripts.personas, state.suite);
    const shows = Object.keys(SHOWS).filter((name) => own.some(SHOWS[name].test));
    const kinds = own.flatMap(({ turn }) => turn.lapses ?? []).map(({ kind }) => kind);
    const anyKind = kinds.length ? [[ANY_KIND, t("transcripts.any_kind")]] : [];
    offer("suite", data.suites.map(({ suite, title }) => [suite, title || suite]), state.suite);
    offer("model", named(own.map(({ talk }) => talk.model).sort()), state.model);
    offer("task", [...tasks.map(({ task, title }) => [task, title]), ...dimensions], state.task);
    offer("persona", people.map(({ persona_id: id, name }) => [id, name ?? id]), state.persona);
    const slices = ofSuite(data.slices, state.suite).map(({ slice }) => slice);
    offer("slice", named(slices, sliceName), state.slice, state.slice && sliceName(state.slice));
    fields.slice.parentElement.hidden = !fields.slice.options[1];
    offer("round", named(own.map(({ turn }) => turn.round).sort((a, b) => a - b)), state.round);
    offer("show", named(shows, showName), state.show, showName(state.show));
    offer("kind", [...anyKind, ...named(kinds.sort(), kindName)], state.kind, kindName(state.kind));
    for (const name of ["order", "search", "within"]) fields[name].value = state[name] ?? "";
  }

  function formState() {
    return Object.fromEntries(new FormData(form));
  }

  function list() {
    const state = formState();
    const found = repliesFound(state);
    const count = { count: found.length };
    listed = { address: location.hash, state, found };
    const chosen = [...byId("choices").querySelectorAll("select")].slice(1).filter(({ value }) => value);
    byId("chosen").textContent = chosen.map((select) => select.selectedOptions[0].text).join(" · ");
    byId("found").textContent = data.transcripts.sampled
      ? t("transcripts.found_in_sample", count)
      : t("transcripts.found", count);
    byId("query").textContent = commandFor(state);
    byId("replies").replaceChildren();
    showMore();
  }

  function showMore() {
    const { state, found } = listed;
    const shown = byId("replies").childElementCount;
    const light = highlighter(state);
    const cards = found.slice(shown, shown + PAGE).map((reply) => replyCard(reply, state, light));
    byId("replies").append(...cards);
    byId("more").hidden = shown + PAGE >= found.length;
    // A long persona scrolls in its own box.
    for (const box of cards.flatMap((card) => [...card.querySelectorAll(".brief p:has(mark)")])) {
      box.scrollTop = box.querySelector("mark").offsetTop - box.clientHeight / 3;
    }
    return cards;
  }

  function showConversation(state) {
    const talk = talksOf(state.suite).find(({ item_id, model }) => item_id === state.item && model === state.model);
    const place = byId("conversation");
    const missing = () => [focusableCard(t("transcripts.missing", { item: state.item }))];
    place.replaceChildren(...(talk ? conversationCards(talk, state) : missing()));
    const opened = place.querySelector(".opened");
    dialog.scrollTop = 0;
    opened?.scrollIntoView();
    (opened ?? place.firstChild).focus({ preventScroll: true });
  }

  document.addEventListener("click", ({ target }) => {
    const opener = target.closest(".opens[data-filter]");
    const filter = opener && JSON.parse(opener.dataset.filter);
    if (filter && !filter.character) view.open(filter, opener);
  });
  byId("replies").addEventListener("click", (event) => {
    const link = event.target.closest(".whole");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    Object.assign(listed, { link, top: dialog.scrollTop });
    view.open(Object.fromEntries(new URLSearchParams(link.hash.split("?")[1])));
  });
  byId("to-list").addEventListener("click", () => {
    const { suite, model, list } = viewState(dialog.id);
    if (list && history.state?.steps > 1) history.back();
    else view.open(list ? Object.fromEntries(new URLSearchParams(list)) : { suite, model });
  });
  form.addEventListener("input", ({ target }) => {
    const { suite, order, search, within } = formState();
    if (target === fields.suite) fillForm({ suite, order, search, within });
    view.update(formState());
    list();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => showMore()[0].focus());
  byId("close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => {
    if (!dialog.open) listed = null;
  });
}

document.querySelectorAll("#transcripts").forEach(startTranscripts);
