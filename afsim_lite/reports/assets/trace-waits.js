// Histograms of waiting times. A bin is [from, to, count].
"use strict";

cardGrid("wait-charts", DATA.waits, (container, { bins }) => {
  const describe = ([from, to, count]) =>
    `${numberText(count)} waited\n${timeText(from)} to ${timeText(to)}`;
  const sides = { x1: (bin) => bin[0], x2: (bin) => bin[1] };
  const y = countAxis(
    d3.max(bins, (bin) => bin[2]),
    "count",
  );
  // A rare long wait matters most, so no bar is too low to see.
  const height = (bin) => Math.max(bin[2], y.domain[1] / 100);
  chart(container, (width) =>
    plot({
      width,
      height: 200,
      marginLeft: 48,
      marginTop: 24,
      marginBottom: 36,
      x: unitAxis([0, bins.at(-1)[1]], "wait", width),
      y,
      marks: [
        Plot.rectY(bins, {
          ...sides,
          y: height,
          fill: COLOUR.main,
          fillOpacity: 0.85,
          insetLeft: 0.5,
          insetRight: 0.5,
        }),
        Plot.ruleY([0], { stroke: COLOUR.muted }),
        Plot.tip(bins, Plot.pointerX({ ...sides, y: height, title: describe })),
      ],
    }),
  );
});
