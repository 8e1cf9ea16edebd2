// The heatmap: source tokens are the columns and target tokens the rows.
// The labels are pictures of their own, so that they stay in sight while the cells scroll.

const ROOM_FOR_LABELS = 76;

function colourOf(shade) {
  if (shade === null) return "#b4bac4";
  return data.colours[Math.round(clamp(shade) * (data.colours.length - 1))];
}

function box(x, y, width, height, more) {
  return svg("rect", { x, y, width, height, ...more });
}

function drawCells(view, shades, cell) {
  const [width, height] = [view.source.length * cell, view.target.length * cell];
  const picture = svg("svg", { class: "cells", role: "img", "aria-label": "Heatmap", width, height });

  // Most cells are as dark as the background, and need no element.
  picture.append(box(0, 0, width, height, { fill: colourOf(0) }));
  shades.forEach((row, target) =>
    row.forEach((shade, source) => {
      const fill = colourOf(shade);
      if (fill !== colourOf(0))
        picture.append(box(source * cell, target * cell, cell, cell, { fill }));
    }),
  );
  for (const [target, source] of view.links) {
    const centre = { cx: (source + 0.5) * cell, cy: (target + 0.5) * cell, r: cell / 6 + 0.5 };
    picture.append(
      svg("circle", { ...centre, class: "halo" }),
      svg("circle", { ...centre, class: "ring" }),
    );
  }
  return picture;
}

function label(token, anchor, transform) {
  const letters = [...token.text];
  const text = letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : token.text;
  return svg("text", { "text-anchor": anchor, transform, class: marksOf(token) }, text);
}

// Draws into `area`, and returns a function that frames the row or column of a word.
// `shades` is [target][source], from 0 to 1, and `room` the width that the heatmap should keep to.
// point(word) is called as the pointer moves over rows and labels, and pin(word) on a click.
function drawMatrix(area, view, shades, room, point, pin) {
  const [rows, columns] = [view.target.length, view.source.length];
  const cell = clamp(Math.floor(Math.min((room - ROOM_FOR_LABELS) / columns, 420 / rows)), 14, 28);
  const [width, height] = [columns * cell, rows * cell];
  const font = { "font-size": Math.min(cell - 2, 14) };
  const [above, beside, cells] = [svg("svg", font), svg("svg", font), drawCells(view, shades, cell)];

  function pointable(element, word) {
    element.addEventListener("pointerenter", () => point(word));
    element.addEventListener("pointerleave", () => point(null));
    element.addEventListener("click", () => pin(word));
    return element;
  }
  view.source.forEach((token, index) => {
    const x = (index + 0.5) * cell;
    const upright = [...token.text].length === 1;
    const place = upright ? `translate(${x},-12)` : `translate(${x},-6) rotate(-90)`;
    const text = label(token, upright ? "middle" : "start", place);
    above.append(pointable(text, { side: "source", index }));
  });
  view.target.forEach((token, index) => {
    const word = { side: "target", index };
    beside.append(pointable(label(token, "end", `translate(-6,${(index + 0.5) * cell})`), word));
    cells.append(pointable(box(0, index * cell, width, cell, { fill: "transparent" }), word));
  });

  const header = html("div", { class: "columns" }, above);
  const scroller = html("div", { class: "scroll" }, cells);
  scroller.addEventListener("scroll", () => (header.scrollLeft = scroller.scrollLeft));
  const grid = html("div", { class: "grid" }, header, beside, scroller);

  // The labels' size is known only once they are on the page. The old picture stays until then,
  // or the page would shrink for a moment and lose its scroll position.
  const scrolled = area.querySelector(".scroll")?.scrollLeft ?? 0;
  area.append(grid);
  const [top, left] = [Math.floor(above.getBBox().y) - 2, Math.floor(beside.getBBox().x) - 2];
  const frames = [above, beside, cells].map((picture) => picture.appendChild(box(0, 0, 0, 0)));
  fill(above, { width, height: -top, viewBox: `0 ${top} ${width} ${-top}` }, []);
  fill(beside, { width: -left, height, viewBox: `${left} 0 ${-left} ${height}` }, []);
  area.replaceChildren(grid);
  scroller.scrollLeft = scrolled;

  // Each of the three pictures shows its own part of the frame.
  return (word) => {
    const at = word ? word.index * cell : 0;
    const column = { x: at, y: top + 1, width: cell, height: height - top - 2 };
    const row = { x: left + 1, y: at, width: width - left - 2, height: cell };
    const place = word ? { source: column, target: row }[word.side] : { width: 0, height: 0 };
    for (const frame of frames) fill(frame, { class: "frame", ...place }, []);
  };
}
