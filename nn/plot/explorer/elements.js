// The data, and what every part of the page builds with.
// Labels only ever become text nodes, so none can be read as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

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

// A weight is null where the model gave NaN or an infinity.
function percent(weight) {
  if (weight === null) return "NaN";
  return weight < 0.001 ? "<0.1%" : `${(100 * weight).toFixed(1)}%`;
}

function clamp(value, low = 0, high = 1) {
  return Math.min(Math.max(value, low), high);
}

// Calls point(true) when the pointer or the keyboard arrives, and point(false) when it leaves.
function onPointing(element, point) {
  for (const name of ["pointerenter", "focus"]) element.addEventListener(name, () => point(true));
  for (const name of ["pointerleave", "blur"]) element.addEventListener(name, () => point(false));
}

// A log probability or a score, which is null where it is not finite.
function signed(number, plus = "") {
  if (number === null) return "−∞";
  return number < 0 ? `−${(-number).toFixed(2)}` : plus + number.toFixed(2);
}

// Tab stops once in a group of buttons, where it last was. The arrow keys, Home and End move on.
function oneTabStop(buttons) {
  buttons.forEach((button, index) => {
    button.tabIndex = index ? -1 : 0;
    button.addEventListener("focus", () => {
      for (const other of buttons) other.tabIndex = other === button ? 0 : -1;
    });
    button.addEventListener("keydown", (event) => {
      const [before, after, last] = [index - 1, index + 1, buttons.length - 1];
      const to = { ArrowLeft: before, ArrowRight: after, Home: 0, End: last }[event.key];
      if (to === undefined || event.altKey) return;
      event.preventDefault();
      buttons[to]?.focus();
    });
  });
}

// The classes that mark a token wherever it is shown.
function marksOf(token) {
  return ["unknown", "hidden", "forced"].filter((mark) => token[mark]).join(" ");
}
