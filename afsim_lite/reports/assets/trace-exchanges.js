// The timeline of exchanges: a lane for each platform, and a bar for each exchange it was party to.
"use strict";

// In the order of drawing, so that trouble lies on top.
const OUTCOMES = new Map([
  ["completed", COLOUR.good],
  ["unfinished", COLOUR.main],
  ["cancelled", COLOUR.warn],
  ["failed", COLOUR.bad],
]);

function describeExchange({ text, asked, started, ended }) {
  const wait = asked < started ? [`asked at ${timeText(asked)}`] : [];
  const times =
    started < ended ? `${timeText(started)} to ${timeText(ended)}` : `at ${timeText(ended)}`;
  return [text, ...wait, times].join("\n");
}

function drawExchanges({ lanes, bars }) {
  const container = document.getElementById("exchange-chart");
  const order = [...OUTCOMES.keys()];
  const sorted = d3.sort(bars, (bar) => order.indexOf(bar.outcome));
  const waits = sorted.filter((bar) => bar.asked < bar.started);
  const present = [...OUTCOMES].filter(([outcome]) => bars.some((bar) => bar.outcome === outcome));
  container.before(legend(waits.length ? [...present, ["waiting", COLOUR.muted]] : present));
  const colour = (bar) => OUTCOMES.get(bar.outcome);
  timeChart(container, (width) => {
    const labels = lanes.map((lane) => shortened(lane, width < 600 ? 14 : 30));
    return {
      height: 44 + 26 * lanes.length,
      marginTop: 8,
      marginLeft: 20 + 6.5 * d3.max(labels, (label) => label.length),
      y: {
        type: "band",
        domain: d3.range(lanes.length),
        tickFormat: (lane) => labels[lane],
        tickSize: 0,
        label: null,
        padding: 0.3,
        grid: true,
      },
      color: { type: "identity" },
      marks: [
        Plot.barX(waits, {
          x1: "asked",
          x2: "started",
          y: "lane",
          fill: COLOUR.muted,
          insetTop: 7,
          insetBottom: 7,
          clip: true,
        }),
        // The negative insets keep a transfer that takes no time in sight.
        Plot.barX(sorted, {
          x1: "started",
          x2: "ended",
          y: "lane",
          fill: colour,
          stroke: "white",
          strokeWidth: 0.5,
          insetLeft: -1.5,
          insetRight: -1.5,
          clip: true,
        }),
        Plot.tip(
          sorted,
          Plot.pointer({
            x1: "started",
            x2: "ended",
            y: "lane",
            title: describeExchange,
            lineWidth: 40,
            maxRadius: 200,
          }),
        ),
      ],
    };
  });
}

if (DATA.exchanges) drawExchanges(DATA.exchanges);
