const data = JSON.parse(document.getElementById("data").textContent);

const ACTIONS = { B: "BUY", H: "HOLD", S: "SELL", "?": "unusable", "-": "no reply" };
const STRIP_HEIGHT = 11;

function returnCurves(cell) {
  const curve = (values, more) => values.map((value, day) => ({ day: day + 1, value, ...more }));
  const rows = cell.rollouts.flatMap(({ persona, wording, seed, returns }) =>
    curve(returns, {
      name: t("charts.rollout", { persona: word("trader", persona), wording: word("wording", wording), seed }),
      colour: (data.traders[persona] ?? data.traders.baseline).colour,
    }),
  );
  return {
    rows: [...rows, ...curve(cell.market, { name: t("charts.buy_and_hold"), market: true })],
    titles: [t("charts.trading_day"), null],
    params: { low: 1, high: cell.dates.length },
  };
}

function actionStrips(cell, group) {
  const { persona, wording } = cell.groups[group];
  const own = cell.rollouts.filter((each) => each.persona === persona && each.wording === wording);
  // One rectangle for each run of one action keeps long replays quick to draw.
  const rows = own.flatMap(({ actions, seed }, row) =>
    [...actions.matchAll(/(.)\1*/g)].map(({ 0: days, 1: letter, index: from }) => {
      const [low, high] = [cell.dates[from], cell.dates[from + days.length - 1]];
      const dates = low === high ? low : t("common.range", { low, high });
      const tip = t("charts.strip", { seed, dates, action: word("action", ACTIONS[letter]) });
      return { row, from, to: from + days.length, action: ACTIONS[letter], tip };
    }),
  );
  const params = { low: 0, high: cell.dates.length };
  return { rows, titles: [], params, height: own.length * STRIP_HEIGHT };
}

function contentOf({ kind, chart }) {
  const { cell, group } = data.charts[chart];
  if (kind === "returns") return returnCurves(data.cells[cell]);
  return kind === "actions" ? actionStrips(data.cells[cell], group) : data.charts[chart];
}

// Vega-Lite has no way to ask for Vega's label layout, which keeps names from overlapping.
function finish(vegaSpec, titles) {
  for (const axis of vegaSpec.axes ?? []) {
    if (!axis.grid) axis.title = titles[axis.scale === "x" ? 0 : 1] ?? undefined;
  }
  const labels = vegaSpec.marks.find((mark) => mark.name === "labels_marks");
  if (labels) {
    labels.transform = [
      {
        type: "label",
        size: { signal: "[width, height]" },
        avoidMarks: [vegaSpec.marks[0].name],
        anchor: ["right", "left", "top", "bottom", "top-left", "bottom-right"],
        offset: [10],
      },
    ];
  }
  return vegaSpec;
}

async function draw(element) {
  const { kind } = element.dataset;
  const { rows, titles, params, height } = contentOf(element.dataset);
  if (height) element.style.height = `${height}px`;
  // A chart in a table has no margins of its own, so that its bands line up with the rows.
  const edges = { intervals: { top: 24, left: 16, right: 16, bottom: 0 }, bars: 0, actions: 0 };
  const spec = {
    ...data.specs[kind],
    datasets: { rows },
    params: Object.entries(params).map(([name, value]) => ({ name, value })),
    width: element.clientWidth,
    height: element.clientHeight,
    padding: edges[kind] ?? 6,
    autosize: { type: kind in edges ? "none" : "fit", contains: "padding" },
  };
  element.drawn?.finalize();
  // `ast` interprets expressions, as the page's policy forbids eval.
  const options = { actions: false, renderer: "svg", ast: true, patch: (s) => finish(s, titles) };
  const canvas = document.createElement("div");
  element.replaceChildren(canvas);
  element.drawn = await vegaEmbed(canvas, spec, options);
}

// A chart is drawn when it first has a width, and again when that changes.
const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!target.clientWidth || target.clientWidth === target.drawnAt) continue;
    target.drawnAt = target.clientWidth;
    setTimeout(() => draw(target));
  }
});
document.querySelectorAll(".chart").forEach((element) => sizes.observe(element));
