// The overview of a Transformer's heads: a small heatmap of each, and a row for each layer.

// A canvas with a pixel for each weight.
function thumbnail(weights) {
  const canvas = html("canvas", { width: weights[0].length, height: weights.length });
  const pen = canvas.getContext("2d");
  pen.fillStyle = colourOf(0);
  pen.fillRect(0, 0, canvas.width, canvas.height);
  weights.forEach((row, target) =>
    row.forEach((weight, source) => {
      if (weight === 0) return;
      pen.fillStyle = colourOf(weight);
      pen.fillRect(source, target, 1, 1);
    }),
  );
  return canvas;
}

// choose(index) is called on a click.
function drawHeads(area, heads, chosen, choose) {
  const buttons = heads.map((head, index) => {
    const pressed = { "aria-pressed": index === chosen };
    const button = html("button", pressed, thumbnail(head.attention), head.name);
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      choose(index);
    });
    return button;
  });
  oneTabStop(buttons);
  const layers = [...new Set(heads.map((head) => head.layer))];
  const rowOf = (layer) => buttons.filter((_, index) => heads[index].layer === layer);
  area.replaceChildren(...layers.map((layer) => html("div", {}, ...rowOf(layer))));
}
