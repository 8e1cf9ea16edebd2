// The data, and the page's pictures as SVG.
// Names and sentences only ever become text nodes, so none can be read as markup.

const data = JSON.parse(document.getElementById("data").textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes do the same in print.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1f2430"];
const DASHES = ["none", "7 3", "2 3", "9 3 2 3"];

function colourOf(variant) {
  return COLOURS[variant % COLOURS.length];
}

function penOf(variant, width = 2) {
  const dashes = DASHES[variant % DASHES.length];
  return { fill: "none", stroke: colourOf(variant), "stroke-width": width, "stroke-dasharray": dashes };
}

// A piece of a variant's line, to stand before its name.
function keyOf(variant) {
  const line = svg("path", { d: "M0 5 H26", ...penOf(variant, 3) });
  return svg("svg", { class: "key", width: 26, height: 10, "aria-hidden": true }, line);
}

// A function that maps low..high onto from..to.
function scale(low, high, from, to) {
  return (value) => from + (to - from) * (high > low ? (value - low) / (high - low) : 0.5);
}

function range(values) {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

// About five round numbers, from at most `low` to at least `high`.
function roundNumbers(low, high, smallestStep) {
  const rough = Math.max((high - low) / 5, smallestStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  const first = Math.floor(low / step);
  const length = Math.ceil(high / step) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(6)));
}

// Each line is {variant, name, points}. `labels` name the places 0, 1, 2... on the x axis, in two rows.
function lineChart(title, xAxis, lines, labels) {
  const points = lines.flatMap((line) => line.points);
  const [left, right] = range(points.map(([x]) => x));
  const yTicks = roundNumbers(...range(points.map(([, y]) => y)), 0.01);
  const xTicks = labels ? [...labels.keys()] : roundNumbers(left, right, 1);
  const x = scale(left, right, 66, 396);
  const y = scale(yTicks[0], yTicks.at(-1), 210, 10);
  const label = (x, y, anchor, text) => svg("text", { x, y, class: "axis", "text-anchor": anchor }, text);

  const picture = svg("svg", { viewBox: "0 0 420 270", role: "img", "aria-label": title });
  for (const tick of yTicks)
    picture.append(svg("path", { class: "grid", d: `M48 ${y(tick)} H414` }), label(42, y(tick), "end", tick));
  for (const tick of xTicks.filter((tick) => left <= tick && tick <= right))
    (labels ? labels[tick] : [tick]).forEach((text, row) =>
      picture.append(label(x(tick), 224 + 16 * row, "middle", text)),
    );
  picture.append(label(231, labels ? 260 : 244, "middle", xAxis));
  for (const { variant, name, points } of lines) {
    const placed = points.map((point) => [x(point[0]), y(point[1])]);
    const dots = placed.map(([cx, cy]) => svg("circle", { cx, cy, r: 2.5, fill: colourOf(variant) }));
    const line = svg("polyline", { points: placed.join(" "), ...penOf(variant, labels ? 2 : 1.4) });
    picture.append(svg("g", {}, svg("title", {}, name), line, ...(dots.length < 12 ? dots : [])));
  }
  return html("figure", {}, html("h3", {}, title), picture);
}

// A variant's interval as a bar, with a dot for each seed. All rows share the scale from low to high.
function intervalBar(variant, index, [low, high]) {
  const x = scale(low, high, 6, 234);
  const bar = { x: x(variant.low), y: 3, width: x(variant.high) - x(variant.low), height: 14 };
  return svg(
    "svg",
    { width: 240, height: 20, fill: colourOf(index), role: "img", "aria-label": "Interval" },
    svg("rect", { ...bar, fill: colourOf(index), opacity: 0.25 }),
    ...variant.runs.map((run) =>
      svg(
        "circle",
        { cx: x(run.score), cy: 10, r: 3.5, fill: colourOf(index) },
        svg("title", {}, `seed ${run.seed}: ${run.score.toFixed(1)}`),
      ),
    ),
  );
}

// Source tokens are the columns, and target tokens the rows. `area` must be on the page already,
// because only there do the labels have a size.
function drawHeatmap(area, { source, target, glosses, weights }) {
  const cell = source.length > 16 ? 14 : 19;
  const short = (text) => ([...text].length > 16 ? `${[...text].slice(0, 15).join("")}…` : text);
  const above = (column, y, text, more) => {
    const upright = [...text].length === 1;
    const transform = `translate(${(column + 0.5) * cell},${upright ? y - 6 : y}) rotate(${upright ? 0 : -90})`;
    return svg("text", { transform, "text-anchor": upright ? "middle" : "start", ...more }, short(text));
  };
  const picture = svg("svg", { role: "img", "aria-label": "Attention heatmap", class: "heatmap" });
  area.append(picture);
  weights.forEach((weight, i) => {
    const [row, column] = [Math.floor(i / source.length), i % source.length];
    const fill = data.colours[weight];
    const box = { x: column * cell, y: row * cell, width: cell, height: cell, fill };
    const tip = svg("title", {}, `${target[row]} ← ${source[column]}: ${weight}%`);
    picture.append(svg("rect", { ...box, "shape-rendering": "crispEdges" }, tip));
  });
  target.forEach((token, row) =>
    picture.append(svg("text", { x: -5, y: (row + 0.5) * cell, "text-anchor": "end" }, short(token))),
  );
  picture.append(...source.map((token, column) => above(column, -4, token)));
  // Glosses hang below their words, which keeps the heatmaps' top edges in line.
  for (const { first, count, text } of glosses) {
    const transform = `translate(${(first + count / 2) * cell},${target.length * cell + 4}) rotate(-90)`;
    picture.append(svg("text", { transform, "text-anchor": "end", class: "gloss" }, short(text)));
  }
  const ink = picture.getBBox();
  const [width, height] = [Math.ceil(ink.width) + 4, Math.ceil(ink.height) + 4];
  fill(picture, { width, height, viewBox: `${ink.x - 2} ${ink.y - 2} ${width} ${height}` }, []);
}
