// A card for each metric: its estimates against one varied name, with a colour for the others.
"use strict";

const PAGE = 12;
const MOST_OPEN_ROWS = 8;
const [search, view, across, charts, more] = ["search", "view", "across", "charts", "more"].map((id) =>
  document.getElementById(id),
);
const firstPage = Math.min(DATA.headlines, PAGE);
let shown = firstPage;

const settingsText = (values, skipped) =>
  DATA.varied.flatMap((name, at) => (at === skipped ? [] : `${name}=${values[at]}`)).join(", ");
const rangeText = (low, high) => (low == null ? "-" : `${numberText(low)} to ${numberText(high)}`);

function pointsOf(metric, axis) {
  return DATA.variants
    .map((values, at) => {
      const [runs, ...estimate] = metric.estimates[at];
      const [y, low, high, pooled] = view.value === "mean" ? estimate : (metric.changes[at - 1] ?? [0, 0, 0]);
      const lines = [settingsText(values), `${numberText(y)} (${rangeText(low, high)})`, `${runs} runs`];
      const title = lines.filter(Boolean).join("\n");
      return { place: values[axis] ?? "", series: settingsText(values, axis), y, low, high, pooled, title };
    })
    .filter((point) => point.y != null);
}

// Numbers, with or without a shared unit, lie at their true distances; other values evenly.
function positions(places) {
  const parts = places.map((place) => /^([-+]?[\d.]+(?:e[-+]?\d+)?)\s*(\D*)$/i.exec(place));
  const isNumeric = parts.every((part) => part && isFinite(part[1]) && part[2] === parts[0][2]);
  return [new Map(places.map((place, at) => [place, isNumeric ? Number(parts[at][1]) : at])), isNumeric];
}

function drawEstimates(points, axis, series, width) {
  const places = [...new Set(DATA.variants.map((values) => values[axis] ?? ""))];
  const [where, isNumeric] = positions(places);
  const labels = new Map(places.map((place) => [where.get(place), place]));
  const [least, most] = d3.extent(where.values());
  const span = most - least || 1;
  // Series stand a little apart, so that their bars do not hide each other.
  const gap = span * Math.min(0.015, 0.1 / series.length);
  const x = (point) => where.get(point.place) + gap * (series.indexOf(point.series) - (series.length - 1) / 2);
  const colour = (point) => PALETTE[series.indexOf(point.series) % PALETTE.length];
  const ticks = [];
  for (const at of d3.sort(labels.keys())) {
    if (!ticks.length || ((at - ticks.at(-1)) / span) * width > 50) ticks.push(at);
  }
  return plot({
    width,
    height: 220,
    marginLeft: 56,
    marginBottom: 36,
    x: {
      domain: [least - span / 10, most + span / 10],
      ticks,
      tickFormat: (at) => shortened(labels.get(at), 14),
      label: DATA.varied[axis] ?? null,
      labelAnchor: "center",
      labelArrow: false,
    },
    y: { grid: true, nice: true, ticks: 5, label: null, tickFormat: numberText },
    color: { type: "identity" },
    marks: [
      view.value === "change" ? Plot.ruleY([0], { stroke: COLOUR.muted }) : null,
      isNumeric ? Plot.line(d3.sort(points, x), { x, y: "y", z: "series", stroke: colour, strokeOpacity: 0.35 }) : null,
      Plot.ruleX(points.filter((point) => point.low != null), { x, y1: "low", y2: "high", stroke: colour, strokeWidth: 2, marker: "tick" }),
      Plot.dot(points, { x, y: "y", fill: colour, r: 4 }),
      Plot.dot(points.filter((point) => point.pooled != null), { x, y: "pooled", stroke: colour, symbol: "times", r: 4 }),
      Plot.tip(points, Plot.pointer({ x, y: "y", title: "title" })),
    ],
  });
}

function tableOf(metric) {
  const isPooled = metric.estimates.some((each) => each[4] != null);
  const isCompared = metric.changes.length > 0;
  const line = (tag, cells) =>
    element("tr", {}, ...cells.filter((cell) => cell !== false).map((cell) => element(tag, { className: "number" }, cell)));
  const rows = metric.estimates.map(([runs, mean, low, high, pooled], at) => {
    const [change, from, to] = metric.changes[at - 1] ?? [];
    const margin = to == null ? "" : ` ± ${numberText(to - change)}`;
    const text = change == null ? "" : `${change > 0 ? "+" : ""}${numberText(change)}${margin}`;
    const marked = element(from > 0 || to < 0 ? "strong" : "span", {}, text);
    const numbers = [numberText(mean), rangeText(low, high), numberText(runs), isPooled && numberText(pooled)];
    return line("td", [...DATA.variants[at], ...numbers, isCompared && marked]);
  });
  const head = line("th", [...DATA.varied, "Mean", "95% interval", "Runs", isPooled && "Pooled", isCompared && "Change"]);
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows));
  const body = element("div", { className: "scroll" }, table);
  return element("details", { open: rows.length <= MOST_OPEN_ROWS }, element("summary", {}, "Numbers"), body);
}

function show() {
  const words = search.value.toLowerCase().split(/[\s*]+/);
  const found = DATA.metrics.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  const axis = Number(across.value);
  const series = [...new Set(DATA.variants.map((values) => settingsText(values, axis)))];
  charts.replaceChildren();
  for (const metric of found.slice(0, shown)) {
    const body = card(charts, metric.name);
    const points = pointsOf(metric, axis);
    if (series.length > 1 && series.length <= PALETTE.length) {
      body.before(legend(series.map((name, at) => [name, PALETTE[at]])));
    }
    body.after(tableOf(metric));
    if (points.length) chart(body, (width) => drawEstimates(points, axis, series, width));
  }
  if (!found.length) charts.append(element("p", { className: "muted" }, "There is no such metric."));
  more.hidden = found.length <= shown;
  more.textContent = `Show more (${numberText(found.length - shown)} left)`;
}

across.append(...DATA.varied.map((name, at) => element("option", { value: at }, `Against ${name}`)));
across.hidden = DATA.varied.length < 2;
view.onchange = across.onchange = show;
search.oninput = () => {
  shown = search.value ? PAGE : firstPage;
  show();
};
more.onclick = () => {
  shown += PAGE;
  show();
};
show();
