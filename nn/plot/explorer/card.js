// A card shows what one model made of the sentence. page.js holds the `state` that all cards share.

const ROOM_FOR_READOUT = 210;

function newCard(model, views) {
  const element = byId("card").content.firstElementChild.cloneNode(true);
  const card = { model, views, element, head: 0, part: (name) => element.querySelector(name) };
  card.part("details").addEventListener("toggle", () => drawSearch(card));
  return card;
}

// The word of `card` that answers to a selection, or null. Translations differ from model to model
// and from epoch to epoch, so it is the nearest token with the same text, in either case.
function findWord(card, selection) {
  if (!selection) return null;
  const tokens = card.view[selection.side];
  const distance = (index) => Math.abs(index - selection.index);
  const [index] = [...tokens.keys()]
    .filter((index) => tokens[index].text.toLowerCase() === selection.text.toLowerCase())
    .sort((a, b) => distance(a) - distance(b));
  return index === undefined ? null : { side: selection.side, index };
}

function markCard(card) {
  const selection = state.pointed ?? state.pinned;
  const word = findWord(card, selection);
  card.markSentence(word, state.pinned?.card === card ? findWord(card, state.pinned) : null);
  card.markMatrix?.(word);
  const note = selection
    ? `This ${selection.side === "source" ? "source" : "translation"} has no “${selection.text}”.`
    : "Point at a word, or reach it with Tab and the arrow keys. Click to keep it chosen.";
  const parts = word ? describeWord(card.view, card.weights, state.mode, word) : [];
  card.part(".readout").replaceChildren(...(word ? parts : [html("p", { class: "note" }, note)]));
}

function drawSearch(card) {
  if (card.part("details").open) drawSearches(card.part(".searches"), card.view);
}

// Saliency is spread so thinly that it would be dark, so each row is shaded against its strongest.
function shadesOf(weights) {
  if (!weights || state.mode === "attention") return weights;
  return weights.map((row) => {
    const strongest = Math.max(...row) || 1;
    return row.map((weight) => weight && weight / strongest);
  });
}

// The sentences and the heatmap, for the chosen mode and head.
function drawLinks(card) {
  const { view } = card;
  const head = state.mode === "attention" && view.heads[card.head];
  card.weights = head ? head.attention : view[state.mode];
  const shades = shadesOf(card.weights);
  card.part(".detail").textContent = card.views.length > 1 ? `epoch ${view.epoch}` : head?.name || "";

  const select = (word) => word && { card, ...word, text: view[word.side][word.index].text };
  function point(word) {
    state.pointed = select(word);
    showSelection();
  }
  function pin(word) {
    const old = state.pinned?.card === card && findWord(card, state.pinned);
    state.pinned = old && old.side === word.side && old.index === word.index ? null : select(word);
    showSelection();
  }
  card.markSentence = drawSentence(card.part(".sentence"), view, shades, state.mode, point, pin);

  const matrix = card.part(".picture");
  const room = card.part(".below").clientWidth - (innerWidth > 600 ? ROOM_FOR_READOUT : 0);
  card.markMatrix = shades && drawMatrix(matrix, view, shades, room, point, pin);
  if (!shades) {
    const other = state.mode === "attention" ? "saliency" : "attention";
    const advice = view[other] ? ` Switch to ${other} to see its links.` : "";
    const note = `No ${state.mode} for this model.${advice}`;
    matrix.replaceChildren(html("p", { class: "note", lang: "en" }, note));
  }
  card.part(".scale").hidden = !shades;
  card.part(".scale span").textContent = state.mode === "attention" ? "1" : "the row’s strongest";
  card.part(".key-link").hidden = !shades || !view.links.length;
}

function drawCard(card, epoch) {
  const view = card.views.findLast((view) => view.epoch <= epoch) ?? card.views[0];
  card.view = view;
  card.part(".name").textContent = card.model;
  const differs = state.sentence.views.some((other) => other.translation !== view.translation);
  card.part(".translation").textContent = differs ? view.translation : "";
  for (const mark of ["unknown", "hidden", "forced"])
    card.part(`.key-${mark}`).hidden = ![...view.source, ...view.target].some((t) => t[mark]);

  card.part(".heads").hidden = view.heads.length < 2 || state.mode !== "attention";
  card.part(".no-heads").hidden = !view.heads.length || state.mode === "attention";
  drawHeads(card.part(".heads"), view.heads, card.head, (head) => {
    card.head = head;
    drawLinks(card);
    showSelection();
  });
  drawLinks(card);
  card.part("details").hidden = !view.beam.length;
  drawSearch(card);
}
