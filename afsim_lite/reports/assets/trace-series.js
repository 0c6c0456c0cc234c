// Queue lengths and stock levels over time. A point is [time, value].
"use strict";

function seriesChart(container, { points }, { y, curve, colour, marks = [] }) {
  const describe = ([time, value]) => `${y.label}: ${numberText(value)}\nat ${timeText(time)}`;
  const along = { x: (point) => point[0], y: (point) => point[1] };
  timeChart(container, () => ({
    height: 200,
    marginLeft: 48,
    marginTop: 24,
    y,
    marks: [
      Plot.areaY(points, {
        x: along.x,
        y1: 0,
        y2: along.y,
        curve,
        fill: colour,
        fillOpacity: 0.14,
        clip: true,
      }),
      Plot.ruleY([0], { stroke: COLOUR.muted }),
      ...marks,
      Plot.line(points, {
        ...along,
        curve,
        stroke: colour,
        strokeWidth: points.length > 500 ? 0.8 : 1.5,
        clip: true,
      }),
      Plot.tip(points, Plot.pointerX({ ...along, title: describe })),
    ],
  }));
}

cardGrid("queue-charts", DATA.queues, (container, queue) => {
  const y = countAxis(
    d3.max(queue.points, (point) => point[1]),
    "waiting",
  );
  seriesChart(container, queue, { y, curve: "step-after", colour: COLOUR.main });
});

cardGrid("stock-charts", DATA.stocks, (container, stock) => {
  const most = d3.max(stock.points, (point) => point[1]);
  // A capacity far above the level would squash the line flat.
  const capacity = stock.capacity != null && stock.capacity <= 3 * most ? [stock.capacity] : [];
  const domain = [0, Math.max(most, ...capacity) * 1.04 || 1];
  const y = {
    domain,
    ticks: 4,
    tickFormat: tickText(domain[1]),
    label: "level",
    labelArrow: false,
    grid: true,
  };
  const marks = [Plot.ruleY(capacity, { stroke: COLOUR.muted, strokeDasharray: "4 3" })];
  seriesChart(container, stock, { y, curve: "linear", colour: COLOUR.good, marks });
});
