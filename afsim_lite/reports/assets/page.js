// What the scripts of every report share. Users' names go into the page as text nodes only, and
// are keys of a Map, never of an object, where `__proto__` would be special.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);

const COLOUR = {
  main: "#2563c9",
  good: "#1f8a5b",
  warn: "#d98a0b",
  bad: "#cf3438",
  muted: "#7b8797",
};
const PALETTE = d3.schemeObservable10;

// Children may be nodes or strings; those that are null or false are left out.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child != null && child !== false));
  return node;
}

function numberText(value) {
  if (value == null) return "-";
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return d3.format(".4~g")(value);
  return d3
    .format(size >= 1000 ? ",.0f" : ".4~r")(value)
    .replace("−", "-");
}

// Keeps both ends, since generated names differ at the end.
function shortened(text, length) {
  const letters = [...text];
  if (letters.length <= length) return text;
  const tail = Math.floor((length - 1) / 2);
  return `${letters.slice(0, length - 1 - tail).join("")}…${letters.slice(-tail).join("")}`;
}

// Plot.plot with the look that all charts share.
function plot(options) {
  const style = { fontFamily: "inherit", fontSize: "11px", overflow: "visible" };
  return Plot.plot({ style, ...options });
}

// Fills `container` with `draw(width)`, and again whenever its width changes. Returns a function
// that draws it afresh.
function chart(container, draw) {
  let width = 0;
  const redraw = () => {
    width = container.clientWidth;
    if (width) container.replaceChildren(draw(width));
  };
  new ResizeObserver(() => container.clientWidth !== width && redraw()).observe(container);
  redraw();
  return redraw;
}

// Adds a titled card to `parent`, and returns the empty element in it that a chart can fill.
function card(parent, title, caption) {
  const body = element("div");
  const heading = element("h3", { title }, title);
  const note = caption ? element("p", { className: "caption" }, caption) : null;
  parent.append(element("div", { className: "card" }, heading, note, body));
  return body;
}

// `entries` are pairs of a label and a colour.
function legend(entries) {
  const items = entries.map(([label, colour]) =>
    element(
      "li",
      { title: label },
      element("i", { style: `background:${colour}` }),
      shortened(label, 40),
    ),
  );
  return element("ul", { className: "legend" }, ...items);
}
