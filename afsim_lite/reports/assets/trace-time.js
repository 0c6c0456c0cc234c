// The time axis that charts share. Dragging across one chart zooms them all.
"use strict";

const TIME_UNITS = [
  ["days", 86400, 5],
  ["hours", 3600, 3],
  ["minutes", 60, 10],
  ["seconds", 1, 0],
];

// The largest unit of which `seconds` holds enough to make a readable axis.
function timeUnit(seconds) {
  const [name, size] = TIME_UNITS.find(([, size, least]) => seconds >= size * least);
  return { name, size };
}

function timeText(seconds) {
  return `${d3.format(",.6~f")(seconds)} s`;
}

function unitAxis(domain, label, width) {
  const { name, size } = timeUnit(domain[1]);
  const inUnits = d3.scaleLinear().domain(domain.map((seconds) => seconds / size));
  const count = Math.max(2, width / 90);
  const format = inUnits.tickFormat(count, ",f");
  return {
    domain,
    ticks: inUnits.ticks(count).map((tick) => tick * size),
    tickFormat: (seconds) => format(seconds / size),
    label: `${label} (${name})`,
    labelArrow: false,
    labelAnchor: "center",
  };
}

// Calls `chosen` with the corners or ends of what the user drags across, in pixels.
function onDrag(figure, brush, chosen) {
  const [x, y] = ["x", "y"].map((name) => d3.extent(figure.scale(name).range));
  brush
    .extent([
      [x[0], y[0]],
      [x[1], y[1]],
    ])
    .on("end", ({ selection }) => selection && chosen(selection));
  d3.select(figure).append("g").call(brush);
}

const WHOLE_RUN = [0, DATA.end_time || 1];
const timeRedraws = [];
let shownTimes = WHOLE_RUN;

function showTimes(times) {
  shownTimes = times;
  document.getElementById("whole-run").hidden = times === WHOLE_RUN;
  timeRedraws.forEach((redraw) => redraw());
}

// `options(width)` gives the options of Plot, but for the x axis.
function timeChart(container, options) {
  const draw = (width) => {
    const { marks, ...rest } = options(width);
    const warmup = Plot.rect(DATA.warmup ? [DATA.warmup] : [], {
      x1: 0,
      x2: (end) => end,
      fill: COLOUR.muted,
      fillOpacity: 0.15,
      clip: true,
    });
    const figure = plot({
      width,
      marginBottom: 36,
      x: unitAxis(shownTimes, "time", width),
      marks: [warmup, marks],
      ...rest,
    });
    onDrag(figure, d3.brushX(), (ends) => showTimes(ends.map(figure.scale("x").invert)));
    return figure;
  };
  timeRedraws.push(chart(container, draw));
}

document.getElementById("whole-run").onclick = () => showTimes(WHOLE_RUN);
