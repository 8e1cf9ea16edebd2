// The page's state and controls.

const MEANINGS = {
  attention: "Where the decoder looked as it wrote each word.",
  saliency: "How much each source token sways each word, measured by the gradient.",
};
const MILLISECONDS_PER_EPOCH = 600;

const state = {
  sentence: null,
  cards: [],
  epochs: [],
  mode: "attention",
  pointed: null, // { card, side, index, text }, under the pointer or the keyboard's focus
  pinned: null, // the same, clicked: shown whenever nothing is pointed at
  player: null,
};

function showSelection() {
  state.cards.forEach(markCard);
}

function draw() {
  const epoch = state.epochs[byId("slider").value];
  byId("epoch").textContent = `epoch ${epoch}`;
  byId("slider").setAttribute("aria-valuetext", `epoch ${epoch}`);
  byId("meaning").textContent = MEANINGS[state.mode];
  for (const mode in MEANINGS) byId(mode).setAttribute("aria-pressed", mode === state.mode);
  byId("models").style.setProperty("--controls-height", `${byId("controls").offsetHeight}px`);
  state.pointed = null; // its element is about to go
  for (const card of state.cards) drawCard(card, epoch);
  showSelection();
}

function stop() {
  clearInterval(state.player);
  state.player = null;
  byId("play").textContent = "Play";
}

function play() {
  const slider = byId("slider");
  if (slider.value === slider.max) slider.value = 0;
  byId("play").textContent = "Pause";
  state.player = setInterval(() => {
    slider.stepUp();
    if (slider.value === slider.max) stop();
    draw();
  }, MILLISECONDS_PER_EPOCH);
  draw();
}

function showSentence(sentence) {
  const { views } = sentence;
  const viewsOf = (model) =>
    views.filter((view) => view.model === model).sort((a, b) => a.epoch - b.epoch);
  const cards = [...new Set(views.map((view) => view.model))].map((model) =>
    newCard(model, viewsOf(model)),
  );
  const changing = cards.flatMap(({ views }) => (views.length > 1 ? views : []));
  const epochs = [...new Set(changing.map((view) => view.epoch))].sort((a, b) => a - b);
  Object.assign(state, { sentence, cards, epochs, pinned: null });

  byId("title").textContent = sentence.title || "Gradus explorer";
  document.title = data.heading || byId("title").textContent;
  byId("subtitle").textContent = sentence.subtitle;
  for (const mode in MEANINGS) byId(mode).disabled = !views.some((view) => view[mode]);
  if (byId(state.mode).disabled) state.mode = byId("saliency").disabled ? "attention" : "saliency";
  byId("epochs").hidden = !epochs.length;
  byId("slider").max = Math.max(epochs.length - 1, 0);
  byId("slider").value = byId("slider").max;
  byId("models").replaceChildren(...cards.map((card) => card.element));
  draw();
}

for (const mode in MEANINGS) {
  byId(mode).addEventListener("click", () => {
    state.mode = mode;
    draw();
  });
}
byId("slider").addEventListener("input", () => {
  stop();
  draw();
});
byId("play").addEventListener("click", () => (state.player ? stop() : play()));
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  state.pinned = state.pointed = null;
  showSelection();
});
let drawnWidth = innerWidth; // a phone changes its height whenever its address bar moves
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) draw();
  drawnWidth = innerWidth;
});

const menu = byId("sentences");
menu.hidden = data.sentences.length < 2;
menu.append(...data.sentences.map((sentence) => html("option", {}, sentence.title)));
menu.addEventListener("change", () => showSentence(data.sentences[menu.selectedIndex]));
byId("heading").textContent = data.heading;
byId("models").style.setProperty("--colour-map", data.colours.join());
showSentence(data.sentences[0]);
