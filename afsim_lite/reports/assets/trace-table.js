// The searchable table of events. A row opens to show its causes.
"use strict";

const TABLE_ROWS = 25;
const search = document.getElementById("event-search");
const kindChoice = document.getElementById("event-kind");
const SEARCHED_TEXT = EVENTS.map(({ seq, kind, place, sentence, fields, source }) =>
  `#${seq} ${kind} ${place} ${sentence} ${fields} ${source ?? ""} `.toLowerCase(),
);
let matches = EVENTS;
let firstRow = 0;

function eventRow(event) {
  const cell = (text, className = "") => element("td", { className }, text ?? "");
  const row = element(
    "tr",
    { className: "event", tabIndex: 0, ariaExpanded: "false" },
    cell(String(event.seq), "number muted"),
    cell(timeText(event.time), "number"),
    cell(event.kind, event.isTrouble ? "kind bad" : "kind"),
    cell(event.place),
    cell(event.sentence),
    cell(event.cause, "number cause"),
  );
  row.onclick = () => {
    const isOpen = row.ariaExpanded === "true";
    const fields = element("p", { className: "caption" }, element("code", {}, event.fields));
    row.ariaExpanded = String(!isOpen);
    if (isOpen) row.nextSibling.remove();
    else row.after(element("tr", {}, element("td", { colSpan: 6 }, fields, story(event))));
  };
  row.onkeydown = ({ key }) => key === "Enter" && row.click();
  return row;
}

function showRows(first) {
  firstRow = first;
  const rows = matches.slice(first, first + TABLE_ROWS);
  document.getElementById("event-rows").replaceChildren(...rows.map(eventRow));
  document.getElementById("event-range").textContent = rows.length
    ? `${numberText(first + 1)} to ${numberText(first + rows.length)} of ${numberText(matches.length)}`
    : "No event on this page matches";
  document.getElementById("event-earlier").disabled = first === 0;
  document.getElementById("event-later").disabled = first + TABLE_ROWS >= matches.length;
}

function findEvents() {
  // A number is matched whole, so that `message=1` does not find message 10.
  const words = search.value
    .toLowerCase()
    .split(/\s+/)
    .map((word) => (/[#=]\d+$/.test(word) ? `${word} ` : word));
  const kind = kindChoice.value;
  matches = EVENTS.filter(
    (event, index) =>
      (!kind || event.kind === kind) && words.every((word) => SEARCHED_TEXT[index].includes(word)),
  );
  showRows(0);
}

kindChoice.append(
  ...d3.sort(new Set(EVENTS.map((event) => event.kind))).map((kind) => new Option(kind)),
);
search.oninput = kindChoice.onchange = findEvents;
document.getElementById("event-earlier").onclick = () => showRows(firstRow - TABLE_ROWS);
document.getElementById("event-later").onclick = () => showRows(firstRow + TABLE_ROWS);
findEvents();
