// Fills the page from the report, which is what `gradus compare --json` prints.

const { report } = data;
const { variants } = report;
const TITLES = { bleu: "BLEU", chrf: "chrF", exact: "exact %" };
const LOGGED = { bleu: "valid_bleu", chrf: "valid_chrf", exact: "valid_exact_percent" };
const unit = TITLES[report.metric];

const byId = (id) => document.getElementById(id);
const nameOf = (index) => [keyOf(index), html("bdi", {}, variants[index].name)];

function showVerdicts() {
  const searches = [...new Set(variants.map((variant) => variant.search))].join("; ");
  byId("subtitle").append(`${report.sentences} test sentences from ${report.test}, ${searches}`);
  for (const { verdict, text } of report.verdicts)
    byId("verdicts").append(html("p", { class: "verdict", "data-verdict": verdict }, text));
  for (const note of report.notes) byId("verdicts").append(html("p", { class: "note" }, note));
}

function showTable() {
  const others = Object.keys(TITLES).filter((metric) => metric !== report.metric);
  const ends = range(variants.flatMap((v) => [v.low, v.high, ...v.runs.map((run) => run.score)]));
  const columns = [
    [unit, (v) => html("b", {}, v.score.toFixed(1))],
    ["95% interval", (v) => `${v.low.toFixed(1)} to ${v.high.toFixed(1)}`],
    ["the interval, and a dot for each seed", (v, index) => intervalBar(v, index, ends)],
    ["seeds", (v) => v.seeds],
    ...others.map((metric) => [TITLES[metric], (v) => v[metric].toFixed(1)]),
    ["parameters", (v) => v.parameters.toLocaleString("en")],
    ["seconds to train", (v) => v.seconds?.toFixed(1) ?? "unknown"],
  ];
  const head = ["variant", ...columns.map(([title]) => title)].map((title) => html("th", {}, title));
  const rows = variants.map((variant, index) => {
    const cells = columns.map(([, cell]) => html("td", {}, cell(variant, index)));
    return html("tr", {}, html("th", { scope: "row" }, ...nameOf(index)), ...cells);
  });
  byId("table").append(html("thead", {}, html("tr", {}, ...head)), html("tbody", {}, ...rows));
}

// A line for each seed, from that column of its training's log.
function curves(column) {
  const lines = data.logs.flatMap((logs, variant) =>
    logs.map((log, seed) => ({
      variant,
      name: `${variants[variant].name}, seed ${variants[variant].runs[seed].seed}`,
      points: (log[column] ?? []).map((y, i) => [i + 1, y]).filter(([, y]) => y !== null),
    })),
  );
  return lines.filter((line) => line.points.length);
}

function showCharts() {
  byId("legend").append(...variants.map((_, index) => html("span", {}, ...nameOf(index))));
  for (const [title, column] of [
    ["Training loss, for each seed", "loss"],
    ["Validation loss, for each seed", "valid_loss"],
    [`Validation ${unit}, greedy, for each seed`, LOGGED[report.metric]],
  ])
    if (curves(column).length) byId("charts").append(lineChart(title, "epoch", curves(column)));
  if (curves("loss").length < data.logs.flat().length)
    byId("no-curves").append("A model has no curves if its .metrics.tsv file is not beside it.");

  const lines = variants.map(({ name, by_length }, variant) => ({
    variant,
    name,
    points: by_length.map((band, place) => [place, band.score]),
  }));
  const labels = variants[0].by_length.map((band) => [band.length, `(${band.sentences})`]);
  const axis = "tokens in the reference (and sentences)";
  byId("charts").append(lineChart(`Test ${unit} by length, mean of the seeds`, axis, lines, labels));
}

function showSentence({ source, references, translations }) {
  const sides = html("div", { class: "sides" });
  byId("differences").append(
    html(
      "article",
      {},
      html("p", { class: "source", dir: "auto" }, source),
      ...references.map((text) => html("p", { class: "muted" }, "Reference: ", html("bdi", {}, text))),
      sides,
    ),
  );
  translations.forEach(({ text, seed, chrf, heatmap }, index) => {
    const about = html("span", { class: "muted" }, ` seed ${seed}, mean chrF ${chrf.toFixed(0)}`);
    const said = html("p", { class: "translation", dir: "auto" }, text || "(nothing)");
    const area = html("div", { class: "scroll" });
    sides.append(html("div", { class: "side" }, html("h3", {}, ...nameOf(index), about), said, area));
    if (typeof heatmap === "string") area.append(html("p", { class: "muted" }, heatmap));
    else drawHeatmap(area, heatmap);
  });
}

showVerdicts();
showTable();
showCharts();
document.querySelector("#scale i").style.background = `linear-gradient(to right, ${data.colours})`;
byId("differences").hidden = data.sentences.length === 0;
data.sentences.forEach(showSentence);
