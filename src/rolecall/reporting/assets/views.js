// Views that live in the address, as #name?key=value, so that links and Back work.
// A view's state is an object of strings. Empty values are left out of the address.

function viewAddress(name, state) {
  const pairs = Object.entries(state).filter(([, value]) => value);
  return `#${name}?${new URLSearchParams(pairs)}`;
}

// The state in the address, or null if the address is not this view's.
function viewState(name) {
  const start = `#${name}?`;
  if (!location.hash.startsWith(start)) return null;
  return Object.fromEntries(new URLSearchParams(location.hash.slice(start.length)));
}

// Calls `show(state)` now and whenever the address changes, with null while it is elsewhere.
// `open` makes a step that Back undoes. `update` only rewrites the address, as for a filter.
function linkedView(name, show) {
  const follow = () => show(viewState(name));
  addEventListener("popstate", follow);
  queueMicrotask(follow);
  return {
    open(state) {
      // How many steps lead back out of the view. One that was reached by a link has no way back.
      const steps = viewState(name) ? history.state?.steps && history.state.steps + 1 : 1;
      history.pushState({ steps }, "", viewAddress(name, state));
      follow();
    },
    update(state) {
      history.replaceState(history.state, "", viewAddress(name, state));
    },
    leave() {
      if (history.state?.steps) return history.go(-history.state.steps);
      history.replaceState(null, "", "#");
      follow();
    },
  };
}

// A linked view in a modal dialog, named by the dialog's id. Focus returns to what opened it.
function linkedDialog(dialog, show) {
  let opener = null;
  const view = linkedView(dialog.id, (state) => {
    if (state && !dialog.open) dialog.showModal();
    if (state) show(state);
    else if (dialog.open) dialog.close();
  });
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    if (viewState(dialog.id)) view.leave();
    opener?.focus({ preventScroll: true });
  });
  return {
    ...view,
    open(state, from = opener) {
      opener = from;
      view.open(state);
    },
  };
}

// On a phone, a long report is a list of titles and findings, which open one at a time.
const MOST_PHONE_HEIGHT = 8000;
const onPhone = matchMedia("(max-width: 640px)").matches;
if (onPhone && document.body.offsetHeight > MOST_PHONE_HEIGHT) {
  const startsLong = document.getElementById("overview")?.offsetHeight > MOST_PHONE_HEIGHT / 2;
  const leftOpen = startsLong ? ".lead:first-child" : ".lead";
  for (const card of document.querySelectorAll(`.cards > .card:not(${leftOpen})`)) {
    const title = card.querySelector(":scope > h3") ?? t("characters.unfold");
    const rest = [...card.querySelectorAll(":scope > :not(.eyebrow, h2, h3)")];
    card.append(make("details", "folded", make("summary", "", title), rest));
  }
}

// A document's Choice shows one of its options.
for (const choice of document.querySelectorAll(".choice")) {
  const { key } = choice.dataset;
  const select = choice.querySelector("select");
  const options = choice.querySelectorAll(":scope > .option");
  const show = () => options.forEach((option, n) => (option.hidden = n !== select.selectedIndex));
  const view = linkedView("choice", (state) => {
    if (state?.key === key && [...select.options].some(({ value }) => value === state.option)) {
      select.value = state.option;
    }
    show();
  });
  select.addEventListener("change", () => {
    show();
    view.update({ key, option: select.value });
  });
  // A browser may restore an earlier choice when the page is reloaded.
  addEventListener("pageshow", show);
  if (viewState("choice")?.key === key) {
    choice.closest(".folded")?.setAttribute("open", "");
    choice.scrollIntoView();
  }
}

// What would fill a phone's screen many times over starts folded there.
for (const details of document.querySelectorAll(".at-a-desk")) {
  details.open = !onPhone;
}
