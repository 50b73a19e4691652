// The tables of personas against kinds of lapse: the worst rows first, of all models or of one.
const FIRST_ROWS = 8;

// A user's rule goes by its id.
function kindName(kind) {
  return MESSAGES.own[`lapses.kind_${kind}`] ?? kind;
}

for (const grid of document.querySelectorAll(".lapse-personas")) {
  const { suite } = grid.dataset;
  const [chooser, rest] = [grid.querySelector("select"), grid.querySelector(".rest")];
  const rows = [...grid.querySelectorAll("tbody tr")];
  let most = FIRST_ROWS;
  const draw = () => {
    const own = rows.filter((row) => !chooser?.value || row.dataset.model === chooser.value);
    const shown = own.slice(0, most);
    for (const row of rows) row.hidden = !shown.includes(row);
    rest.hidden = own.length <= FIRST_ROWS;
    rest.textContent =
      own.length > most ? t("lapses.show_all", { count: own.length }) : t("lapses.show_fewer");
  };
  const view = linkedView("lapses", (state) => {
    if (chooser && state?.suite === suite) chooser.value = state.model ?? "";
    draw();
  });
  chooser?.addEventListener("change", () => {
    draw();
    view.update({ suite, model: chooser.value });
  });
  rest.addEventListener("click", () => {
    most = most === FIRST_ROWS ? Infinity : FIRST_ROWS;
    draw();
    if (most === FIRST_ROWS) rest.scrollIntoView({ block: "nearest" });
  });
  if (viewState("lapses")?.suite === suite) grid.closest(".card").scrollIntoView();
}
