// The map of routes and transfers. Longitudes run on past 180°, so that the antimeridian is no edge.
"use strict";

const MOST_LABELS = 30;
const MOST_LEGEND_ENTRIES = 10;

function degreesText(degrees, positive, negative) {
  const size = Number(Math.abs(degrees).toFixed(6));
  return `${size}°${size % 180 === 0 ? "" : degrees > 0 ? positive : negative}`;
}

const latitudeText = (latitude) => degreesText(latitude, "N", "S");
const longitudeText = (longitude) =>
  degreesText(((((longitude + 180) % 360) + 360) % 360) - 180, "E", "W");

// Widens a box until a kilometre is as long across the page as up it, at the middle latitude.
function fittedBox({ west, east, south, north }, width, height) {
  const [longitude, latitude] = [(west + east) / 2, (south + north) / 2];
  const squeeze = Math.max(0.1, Math.cos((latitude * Math.PI) / 180));
  const degreesPerPixel =
    1.15 * Math.max(((east - west) * squeeze) / width, (north - south) / height, 1e-6);
  const [across, up] = [(degreesPerPixel * width) / squeeze / 2, (degreesPerPixel * height) / 2];
  return {
    x: [longitude - across, longitude + across],
    y: [latitude - up, latitude + up],
    kilometresPerPixel: degreesPerPixel * 111.2,
  };
}

function scaleBar({ x, y, kilometresPerPixel }, width, height) {
  const kilometres = d3.tickStep(0, 100 * kilometresPerPixel, 1);
  const label =
    kilometres < 1 ? `${numberText(kilometres * 1000)} m` : `${numberText(kilometres)} km`;
  const at = (pixels) => x[0] + ((x[1] - x[0]) * pixels) / width;
  const bar = [
    {
      from: at(16),
      to: at(16 + kilometres / kilometresPerPixel),
      y: y[0] + ((y[1] - y[0]) * 14) / height,
    },
  ];
  return [
    Plot.ruleY(bar, { x1: "from", x2: "to", y: "y", strokeWidth: 2 }),
    Plot.text(bar, { x: "from", y: "y", text: () => label, textAnchor: "start", dy: -9 }),
  ];
}

// The sites whose labels would not cover an earlier one's.
function labelled(sites, { x, y }, width, height) {
  const chosen = [];
  const isClear = (site) => (other) =>
    (Math.abs(site.x - other.x) / (x[1] - x[0])) * width >
      3.5 * (site.label.length + other.label.length) ||
    (Math.abs(site.y - other.y) / (y[1] - y[0])) * height > 14;
  for (const site of sites.map((site) => ({ ...site, label: shortened(site.name, 28) }))) {
    const isInView = site.x > x[0] && site.x < x[1] && site.y > y[0] && site.y < y[1];
    if (isInView && chosen.length < MOST_LABELS && chosen.every(isClear(site))) chosen.push(site);
  }
  return chosen;
}

function pickOutOnHover(entry, container, index) {
  const others = () => d3.select(container).selectAll(`[class^=route-]:not(.route-${index})`);
  entry.onpointerenter = () => others().attr("opacity", 0.1);
  entry.onpointerleave = () => others().attr("opacity", null);
}

function drawMap({ box, routes, sites, transfers }) {
  const container = document.getElementById("map-chart");
  const wholeMap = document.getElementById("whole-map");
  const isColoured = routes.length <= MOST_LEGEND_ENTRIES;
  const routeColour = (index) => (isColoured ? PALETTE[index] : COLOUR.main);
  const spotColour = (spot) => (spot.failed ? COLOUR.bad : COLOUR.good);
  const spotKinds = new Map(
    transfers.map((spot) => [spot.failed ? "◯ failed request" : "◯ transfer", spotColour(spot)]),
  );
  const key = legend(
    isColoured
      ? routes.map((route, index) => [route.name, routeColour(index)])
      : [["routes", COLOUR.main]],
  );
  key.append(
    ...[...spotKinds].map(([label, colour]) => element("li", { style: `color:${colour}` }, label)),
  );
  container.before(key);
  if (isColoured)
    routes.forEach((_, index) => pickOutOnHover(key.children[index], container, index));

  const describe = (place) => `${place.name}\n${latitudeText(place.y)} ${longitudeText(place.x)}`;
  const bends = routes.flatMap(({ name, points }) =>
    points.filter(Boolean).map(([x, y]) => ({ name, x, y })),
  );
  const most = d3.max(transfers, (spot) => spot.count);
  const margins = { marginLeft: 64, marginRight: 8, marginTop: 8, marginBottom: 28 };
  let shown = box;

  const redraw = chart(container, (width) => {
    // A box that is wide and flat needs less height.
    const shape = (box.north - box.south) / (box.east - box.west || 1e-9);
    const inner = [width - 72, Math.min(480, width * 0.8, 220 + width * shape)];
    const view = fittedBox(shown, ...inner);
    const latitudes = d3.ticks(Math.max(-90, view.y[0]), Math.min(90, view.y[1]), 6);
    const figure = plot({
      ...margins,
      width,
      height: inner[1] + 36,
      clip: "frame",
      x: { domain: view.x, ticks: width / 130, tickFormat: longitudeText, grid: true, label: null },
      y: { domain: view.y, ticks: latitudes, tickFormat: latitudeText, grid: true, label: null },
      r: { type: "identity" },
      color: { type: "identity" },
      marks: [
        Plot.frame({ fill: "#2563c90a", stroke: "#c5cdd9" }),
        routes.map(({ points }, index) =>
          Plot.line(points, {
            x: (point) => point?.[0],
            y: (point) => point?.[1],
            stroke: routeColour(index),
            strokeWidth: routes.length > 4 ? 1.2 : 2,
            strokeOpacity: isColoured ? 0.8 : 0.45,
            markerEnd: "arrow",
            className: `route-${index}`,
          }),
        ),
        Plot.dot(transfers, {
          x: "x",
          y: "y",
          r: (spot) => 5 + 6 * Math.sqrt(spot.count / most) + 2 * spot.failed,
          stroke: spotColour,
          fill: spotColour,
          fillOpacity: 0.12,
        }),
        Plot.dot(sites, { x: "x", y: "y", r: sites.length > 200 ? 2 : 3.5, fill: "#1c2533" }),
        Plot.text(labelled(sites, view, ...inner), {
          x: "x",
          y: "y",
          text: "label",
          dy: -20,
          fill: "#1c2533",
          stroke: "white",
        }),
        scaleBar(view, ...inner),
        Plot.tip(
          [...transfers, ...sites, ...bends],
          Plot.pointer({ x: "x", y: "y", title: describe, lineWidth: 40 }),
        ),
      ],
    });
    const [x, y] = [figure.scale("x").invert, figure.scale("y").invert];
    onDrag(figure, d3.brush(), ([[left, top], [right, bottom]]) =>
      show({ west: x(left), east: x(right), south: y(bottom), north: y(top) }),
    );
    return figure;
  });

  function show(chosen) {
    shown = chosen;
    wholeMap.hidden = chosen === box;
    redraw();
  }
  wholeMap.onclick = () => show(box);
}

if (DATA.map) drawMap(DATA.map);
