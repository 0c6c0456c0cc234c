// The sequence chart: a column for each part, a row for each event, and an arrow from each cause.
"use strict";

const SEQUENCE_ROWS = 20;
const SELECTED_ROW = 14;
const sequence = { events: EVENTS, first: 0, selected: null };
const onlyRelated = document.getElementById("only-related");

function sequenceMarks(rows, lanes, laneWidth) {
  const laneOf = (event) => lanes.findIndex((lane) => lane.place === event.place);
  const at = { x: laneOf, y: (event) => rows.indexOf(event) };
  const chain = new Set(sequence.selected ? chainTo(sequence.selected) : []);
  const causeOf = (event) => EVENT_BY_SEQ.get(event.cause);
  const arrows = (events, options) =>
    Plot.arrow(events, {
      x1: (event) => laneOf(causeOf(event)),
      y1: (event) => rows.indexOf(causeOf(event)),
      x2: at.x,
      y2: at.y,
      stroke: (event) => (chain.has(event) ? COLOUR.main : "#9aa5b5"),
      strokeWidth: 1.4,
      inset: 6,
      headLength: 7,
      ...options,
    });
  const caused = rows.filter((event) => rows.includes(causeOf(event)));
  // An arrow that skips rows bends, so as not to run through the events between.
  const bends = (event) => rows.indexOf(causeOf(event)) < at.y(event) - 1;
  const isSlanted = laneWidth < 80;
  const heading = (lane) =>
    isSlanted
      ? shortened(lane.place || "simulation", 24)
      : [lane.platform || "simulation", lane.part]
          .filter(Boolean)
          .map((name) => shortened(name, Math.floor(laneWidth / 7)))
          .join("\n");
  return [
    Plot.ruleX(d3.range(lanes.length), { stroke: "#dde2ea" }),
    Plot.text(lanes, {
      x: laneOf,
      text: heading,
      title: "place",
      frameAnchor: "top",
      lineAnchor: "bottom",
      dy: -6,
      fontWeight: 600,
      lineHeight: 1.2,
      ...(isSlanted && { rotate: -40, textAnchor: "start" }),
    }),
    arrows(caused.filter((event) => !bends(event))),
    arrows(caused.filter(bends), { bend: 14 }),
    // A stub stands for an arrow from a cause that is out of view.
    Plot.ruleX(
      rows.filter((event) => event.cause && !caused.includes(event)),
      {
        x: at.x,
        y1: (event) => at.y(event) - 0.6,
        y2: at.y,
        stroke: "#9aa5b5",
        strokeWidth: 2,
        strokeDasharray: "2 2",
      },
    ),
    Plot.dot(rows, {
      ...at,
      r: 4.5,
      fill: (event) =>
        event.isTrouble ? COLOUR.bad : chain.has(event) ? COLOUR.main : COLOUR.muted,
    }),
  ];
}

function sequenceRow(event, lanesWidth) {
  return element(
    "div",
    {
      title: `#${event.seq} ${event.kind}: ${event.sentence}`,
      className: event === sequence.selected ? "selected" : "",
      onclick: () => selectInSequence(event),
    },
    element("span", { className: "number muted" }, timeText(event.time)),
    element("span", { style: `width:${lanesWidth}px` }),
    element("span", { className: event.isTrouble ? "sentence bad" : "sentence" }, event.sentence),
  );
}

function drawSequence(width) {
  const { events, first } = sequence;
  const rows = events.slice(first, first + SEQUENCE_ROWS);
  const lanes = d3.groups(rows, (event) => event.place).map(([, [event]]) => event);
  const laneWidth = Math.max(24, Math.min(130, (width * 0.42) / lanes.length));
  const marginTop = laneWidth < 80 ? 110 : 40;
  const figure = plot({
    width: laneWidth * lanes.length,
    height: marginTop + 26 * rows.length,
    margin: 0,
    marginTop,
    x: { type: "linear", domain: [-0.5, lanes.length - 0.5], axis: null },
    y: { type: "linear", domain: [rows.length - 0.5, -0.5], axis: null },
    color: { type: "identity" },
    marks: sequenceMarks(rows, lanes, laneWidth),
  });
  const skipped = rows.at(-1).seq - rows[0].seq + 1 - rows.length;
  const [from, to] = [rows[0], rows.at(-1)].map((event) => numberText(event.seq));
  document.getElementById("sequence-range").textContent =
    `${skipped ? `${rows.length} of events` : "Events"} ${from} to ${to}`;
  document.getElementById("sequence-earlier").disabled = first === 0;
  document.getElementById("sequence-later").disabled = first + SEQUENCE_ROWS >= events.length;
  const lines = rows.map((event) => sequenceRow(event, laneWidth * lanes.length));
  return element(
    "div",
    { className: "sequence", style: `padding-top:${marginTop}px` },
    ...lines,
    figure,
  );
}

function moveSequence(first) {
  sequence.first = Math.max(0, Math.min(first, sequence.events.length - SEQUENCE_ROWS));
  redrawSequence();
}

function centreSequence() {
  const { selected } = sequence;
  sequence.events = onlyRelated.checked
    ? [...chainTo(selected), ...consequencesOf(selected)]
    : EVENTS;
  moveSequence(sequence.events.indexOf(selected) - SELECTED_ROW);
}

function selectInSequence(event) {
  sequence.selected = event;
  if (onlyRelated.checked) centreSequence();
  else redrawSequence();
}

function showInSequence(event) {
  sequence.selected = event;
  onlyRelated.checked = true;
  centreSequence();
}

const redrawSequence = chart(document.getElementById("sequence-chart"), drawSequence);
document.getElementById("sequence-earlier").onclick = () =>
  moveSequence(sequence.first - SEQUENCE_ROWS / 2);
document.getElementById("sequence-later").onclick = () =>
  moveSequence(sequence.first + SEQUENCE_ROWS / 2);
onlyRelated.onchange = centreSequence;

// It opens on the first trouble, or else on the first journey or transfer to end.
const isEnding = ({ kind }) => kind === "EXCHANGE_COMPLETED" || kind === "MESSAGE_PROCESSED";
const firstEndings = EVENTS.filter(isEnding).slice(0, 50);
sequence.selected =
  EVENTS.find((event) => event.isTrouble) ??
  d3.greatest(firstEndings, (event) => Math.min(8, chainTo(event).length)) ??
  EVENTS[0];
onlyRelated.checked = chainTo(sequence.selected).length >= 8;
centreSequence();
