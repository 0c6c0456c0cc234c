// A section's grid of charts. Only the first few are drawn until the reader asks for the rest.
"use strict";

const CARDS_AT_FIRST = 6;

function cardGrid(id, items, fill) {
  const grid = document.getElementById(id);
  const add = (some) => {
    // A card's width depends on how many there are, so all exist before any is drawn.
    const bodies = some.map((item) => card(grid, item.name, item.caption));
    some.forEach((item, index) => fill(bodies[index], item));
  };
  add(items.slice(0, CARDS_AT_FIRST));
  const rest = items.slice(CARDS_AT_FIRST);
  if (rest.length) {
    const more = element("button", { className: "more" }, `Show ${rest.length} more`);
    more.onclick = () => {
      more.remove();
      add(rest);
    };
    grid.after(more);
  }
}

// An axis from zero for things that are counted, which has no ticks between whole numbers.
function countAxis(most, label) {
  const scale = d3
    .scaleLinear()
    .domain([0, Math.max(1, most)])
    .nice(4);
  const ticks = scale.ticks(4).filter(Number.isInteger);
  return {
    domain: scale.domain(),
    ticks,
    tickFormat: tickText(most),
    label,
    labelArrow: false,
    grid: true,
  };
}

// The format of an axis that reaches `most`.
function tickText(most) {
  return most >= 1e5 ? d3.format("~s") : numberText;
}
