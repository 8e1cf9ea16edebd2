// The beam search tree: a column for each step, with each hypothesis joined to its parent.

function nodeButton(node, result) {
  const parts = [html("bdi", {}, node.text), html("small", {}, signed(node.logProbability))];
  if (result) parts.push(html("small", { class: "score" }, `score ${signed(result.score)}`));
  const button = html("button", { class: "node" }, ...parts);
  button.classList.toggle("winning", node.winning);
  button.classList.toggle("finished", node.finished);
  button.classList.toggle("pruned", !node.kept && !node.finished && !node.winning);
  return button;
}

// Draws one piece's tree into `area`, which is on the page. `readout` gets what is pointed at.
function drawTree(area, readout, view, piece) {
  const columns = [];
  const items = new Map(); // by the node's index
  view.beam.forEach((node, index) => {
    if (node.piece !== piece) return;
    const parent = items.get(node.parent);
    const result = view.ranking.find((result) => result.node === index);
    const step = parent ? parent.step + 1 : 0;
    const item = { node, index, parent, result, step, button: nodeButton(node, result) };
    (columns[step] ??= []).push(item);
    items.set(index, item);
  });

  const edges = svg("svg", { class: "lines", "aria-hidden": true });
  const start = html("span", { class: "node winning" }, "start");
  area.replaceChildren(edges, html("div", { class: "step" }, start));
  for (const column of columns) {
    column.sort((a, b) => (b.node.logProbability ?? -1e30) - (a.node.logProbability ?? -1e30));
    area.append(html("div", { class: "step" }, ...column.map((item) => item.button)));
  }
  oneTabStop(columns.flat().map((item) => item.button));

  // All positions are read before any edge is added, so the browser lays the tree out once.
  const middle = (element) => element.offsetTop + element.offsetHeight / 2;
  for (const item of items.values()) {
    const from = item.parent?.button ?? start;
    const [x1, y1] = [from.offsetLeft + from.offsetWidth, middle(from)];
    const [x2, y2] = [item.button.offsetLeft, middle(item.button)];
    const d = `M${x1},${y1} C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2}`;
    item.edge = svg("path", { d, class: item.button.className.replace("node", "edge") });
  }
  for (const item of items.values()) edges.append(item.edge);

  // A hypothesis stays until the next is pointed at, since a finger cannot hover.
  function trace(last) {
    const path = pathTo(view.beam, last.index);
    for (const { node, button, edge } of items.values())
      for (const element of [button, edge]) element.classList.toggle("traced", path.includes(node));
    const probability = percent(Math.exp(last.node.logProbability ?? -Infinity));
    const score = last.result ? `, score ${signed(last.result.score)}` : "";
    const words = path.map((node) => node.text).join(" ");
    readout.replaceChildren(`Probability ${probability}${score}: `, html("b", {}, words));
  }
  for (const item of items.values()) onPointing(item.button, (on) => on && trace(item));
  readout.replaceChildren("Point at a token to read its whole hypothesis.");
}

// A line that was translated in pieces had a search for each.
function drawSearches(area, view) {
  const pieces = [...new Set(view.beam.map((node) => node.piece))];
  area.replaceChildren();
  if (view.ranking.length) area.append(html("p", { class: "note why" }, ...explainScore(view)));
  for (const piece of pieces) {
    const results = view.ranking.filter((result) => view.beam[result.node].piece === piece);
    const tree = html("div", { class: "beam", lang: "zh" });
    const readout = html("p", { class: "hypothesis", "aria-live": "polite" });
    if (pieces.length > 1) area.append(html("h4", {}, `Piece ${piece + 1} of ${pieces.length}`));
    if (results.length) area.append(rankingTable(view, results));
    area.append(html("div", {}, html("div", { class: "scroll", tabindex: -1 }, tree), readout));
    drawTree(tree, readout, view, piece);
  }
}
