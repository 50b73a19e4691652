// A reader's marks on lapses: kept in the browser by the lapse's id, and saved for `labels import`.

// The browser's storage, or where a page is given none, what lasts until it is closed.
const markStore = (() => {
  const unstored = new Map();
  const key = (name) => `rolecall.marks.${name}`;
  return {
    failed: () => unstored.size > 0,
    get(name) {
      try {
        return unstored.get(name) ?? localStorage.getItem(key(name)) ?? "";
      } catch {
        return "";
      }
    },
    set(name, value) {
      try {
        if (value) localStorage.setItem(key(name), value);
        else localStorage.removeItem(key(name));
      } catch {
        unstored.set(name, value);
      }
    },
  };
})();

function markButtons({ id, mark }) {
  if (!id) return null;
  const buttons = ["right", "wrong"].map((value) => {
    const button = Object.assign(make("button", "", t(`marks.${value}`)), { type: "button", value });
    button.setAttribute("aria-pressed", markStore.get(id) === value);
    return button;
  });
  const imported = mark && make("span", "tag", t(`marks.is_${mark}`));
  const group = make("div", "marking", imported, make("small", "", t("marks.ask")), buttons);
  Object.assign(group.dataset, { lapse: id, mark: mark ?? "" });
  group.setAttribute("role", "group");
  group.setAttribute("aria-label", t("marks.ask"));
  return group;
}

// The marks on this page's lapses. The browser may hold others, which its store would not know.
function ownMarks() {
  const { conversations, excerpts = [] } = data.transcripts;
  const rows = new Map();
  for (const { model, item_id: item, rounds } of [...conversations, ...excerpts]) {
    for (const { round, lapses = [], wrong = [] } of rounds) {
      for (const { id, kind } of [...lapses, ...wrong]) {
        const mark = id && markStore.get(id);
        if (mark) rows.set(id, { id, mark, rater: markStore.get("rater"), kind, model, item, round });
      }
    }
  }
  return [...rows.values()];
}

// A spreadsheet would run a cell that starts like a formula.
function asCsv(rows) {
  const cell = (value) => `"${String(value).replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const lines = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(cell))];
  return `\ufeff${lines.join("\r\n")}\r\n`;
}

// A reader who gives no name goes by the file's, so two browsers must not give it the same one.
function marksFileName() {
  const digit = (byte) => (byte % 36).toString(36);
  const drawn = () => Array.from(crypto.getRandomValues(new Uint8Array(6)), digit).join("");
  markStore.set("file", markStore.get("file") || drawn());
  return `marks-${markStore.get("file")}.csv`;
}

function startMarks() {
  const count = make("b", "");
  const name = Object.assign(make("input", ""), { name: "rater", placeholder: t("marks.name") });
  const save = Object.assign(make("button", "", t("marks.save")), { type: "button", id: "save-marks" });
  const next = make("p", "");
  const bar = Object.assign(make("aside", "", count, name, save, next), { id: "marks" });
  name.setAttribute("aria-label", t("marks.name"));
  next.setAttribute("role", "status");
  let unsaved = false;

  function show() {
    const marks = ownMarks();
    bar.hidden = !marks.length;
    count.textContent = t("marks.made", { count: marks.length });
    name.value = markStore.get("rater");
    next.textContent = markStore.failed() ? t("marks.not_kept") : "";
    for (const button of document.querySelectorAll(".marking button")) {
      button.setAttribute("aria-pressed", markStore.get(button.parentNode.dataset.lapse) === button.value);
    }
  }

  // Nothing outside an open dialog can be reached, so the bar goes where the reader is.
  const place = () => (document.querySelector("dialog[open]") ?? document.body).append(bar);
  new MutationObserver(place).observe(document.body, { subtree: true, attributeFilter: ["open"] });

  document.addEventListener("click", ({ target }) => {
    if (!target.matches(".marking button")) return;
    const { lapse } = target.parentNode.dataset;
    markStore.set(lapse, markStore.get(lapse) === target.value ? "" : target.value);
    unsaved = true;
    show();
  });
  name.addEventListener("input", () => markStore.set("rater", name.value));
  save.addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([asCsv(ownMarks())], { type: "text/csv" }));
    const download = marksFileName();
    Object.assign(make("a", ""), { href, download }).click();
    next.replaceChildren(t("marks.next"), make("code", "command", `rolecall labels import ${download}`));
    unsaved = false;
  });
  addEventListener("storage", show);
  addEventListener("beforeunload", (event) => unsaved && markStore.failed() && event.preventDefault());
  place();
  show();
}

if (document.getElementById("transcripts")) startMarks();
