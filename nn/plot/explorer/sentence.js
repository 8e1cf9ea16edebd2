// The two sentences with their links between them, and the numbers for one word.
// A word is { side: "source" or "target", index }. `weights` is [target][source], or null.

const OTHER_SIDE = { source: "target", target: "source" };
const SMALLEST_TEXT = 0.62; // of its usual size, to which it may shrink so as not to scroll

// How strongly a shade is drawn as a link. Saliency touches every token, so only its peaks show.
const STRENGTH = { attention: (shade) => shade, saliency: (shade) => shade ** 3 };
const FAINTEST_LINK = { attention: 0.02, saliency: 0.1 };
const LONGEST_LIST = 5;

// The weights between `word` and each token of the other side.
function weightsOf(word, weights) {
  return word.side === "target" ? weights[word.index] : weights.map((row) => row[word.index]);
}

// Draws into `area`, and returns a function that brings out one word's links.
// `shades` is [target][source], from 0 to 1, or null.
// point(word) is called as the pointer or the focus moves, and pin(word) on a click.
function drawSentence(area, view, shades, mode, point, pin) {
  const buttons = {};
  for (const side of ["source", "target"]) {
    buttons[side] = view[side].map((token, index) => {
      const button = html("button", { class: "word" }, html("bdi", {}, token.text));
      button.firstChild.className = marksOf(token);
      onPointing(button, (on) => point(on ? { side, index } : null));
      button.addEventListener("click", () => pin({ side, index }));
      return button;
    });
    oneTabStop(buttons[side]);
  }
  buttons.source.forEach((button, index) => (button.style.gridColumn = index + 1));
  const glosses = view.glosses.map(({ first, count, text }) =>
    html("span", { class: "gloss", style: `grid-column: ${first + 1} / span ${count}` }, text),
  );
  const lines = svg("svg", { class: "lines", "aria-hidden": true });
  area.replaceChildren(
    lines,
    html(
      "div",
      { class: "source", role: "group", "aria-label": "Source" },
      ...glosses,
      ...buttons.source,
    ),
    html("div", { class: "target", role: "group", "aria-label": "Translation" }, ...buttons.target),
  );
  area.style.fontSize = "1em";
  const fit = area.parentElement.clientWidth / area.offsetWidth;
  area.style.fontSize = `${fit < 1 ? Math.max(0.98 * fit, SMALLEST_TEXT) : 1}em`;

  const centre = (button) => button.offsetLeft + button.offsetWidth / 2;
  const [sourceX, targetX] = [buttons.source.map(centre), buttons.target.map(centre)];
  const top = buttons.source[0].offsetTop + buttons.source[0].offsetHeight + 2;
  const bottom = buttons.target[0].offsetTop - 2;
  const middle = (top + bottom) / 2;
  const links = [];
  shades?.forEach((row, target) =>
    row.forEach((shade, source) => {
      const weight = STRENGTH[mode](shade);
      if (weight < FAINTEST_LINK[mode]) return;
      const [from, to] = [sourceX[source], targetX[target]];
      const path = svg("path", {
        d: `M${from},${top} C${from},${middle} ${to},${middle} ${to},${bottom}`,
        "stroke-width": 1 + 6 * clamp(weight),
        "stroke-opacity": 0.08 + 0.8 * clamp(weight) ** 0.7,
      });
      links.push({ source, target, path });
      lines.append(path);
    }),
  );

  return (word, pinned) => {
    area.classList.toggle("pointed", Boolean(word));
    for (const link of links) {
      link.path.classList.toggle("lit", Boolean(word) && link[word.side] === word.index);
    }
    const shares = word && shades ? weightsOf(word, shades).map(STRENGTH[mode]) : [];
    for (const side of ["source", "target"]) {
      buttons[side].forEach((button, index) => {
        button.classList.toggle("chosen", word?.side === side && word.index === index);
        button.setAttribute("aria-pressed", pinned?.side === side && pinned.index === index);
        button.style.setProperty("--share", word?.side === side ? 0 : clamp(shares[index] ?? 0));
      });
    }
  };
}

// A heading over rows of { text, note, value, marked, linked }, each with a bar.
function barList(name, heading, rows) {
  const items = rows.map(({ text, note, value, marked, linked }) =>
    html(
      "li",
      { style: `--share: ${clamp(value)}`, class: marked ? "marked" : "" },
      html("bdi", { lang: "zh" }, text),
      html("small", {}, note ?? ""),
      linked ? html("i", { class: "ring", title: "true link" }) : "",
      html("data", {}, percent(value)),
    ),
  );
  return html("div", { class: name }, html("h3", {}, ...heading), html("ol", {}, ...items));
}

// The strongest weights of `word`, with any true link that the model missed, and its alternatives.
function describeWord(view, weights, mode, word) {
  const token = view[word.side][word.index];
  const name = () => html("bdi", { lang: "zh", class: marksOf(token) }, token.text);
  const isTarget = word.side === "target";
  const parts = [];
  if (weights) {
    const glossOf = (index) =>
      view.glosses.find((g) => g.first <= index && index < g.first + g.count);
    const linked = view.links
      .filter((link) => link[isTarget ? 0 : 1] === word.index)
      .map((link) => link[isTarget ? 1 : 0]);
    const rows = weightsOf(word, weights)
      .map((value, index) => ({
        text: view[OTHER_SIDE[word.side]][index].text,
        note: isTarget ? glossOf(index)?.text : "",
        value,
        linked: linked.includes(index),
      }))
      .sort((a, b) => b.value - a.value)
      .filter((row, rank) => rank < LONGEST_LIST || row.linked);
    const verbs =
      mode === "attention" ? [" looks at", " is looked at by"] : [" depends on", " influences"];
    parts.push(barList("weights", [name(), verbs[isTarget ? 0 : 1]], rows));
  }
  if (isTarget && view.alternatives[word.index].length) {
    const rows = view.alternatives[word.index].map(({ text, probability }) => ({
      text,
      value: probability,
      marked: text === token.text,
    }));
    parts.push(barList("alternatives", ["Alternatives to ", name()], rows));
  }
  return parts;
}
