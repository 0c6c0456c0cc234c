// The panel that tells why an event happened, under a finding or a row of the table.
"use strict";

const MOST_STORY_STEPS = 30;

function storyStep(event) {
  return element(
    "li",
    {},
    element("span", { className: "number muted" }, timeText(event.time)),
    element(
      "span",
      {},
      element("b", { className: event.isTrouble ? "bad" : "" }, event.kind),
      ` ${event.place} `,
      element("span", { className: "muted" }, event.details),
    ),
    element("code", { className: "muted" }, event.source ?? ""),
  );
}

function story(event) {
  const steps = chainTo(event).slice(-MOST_STORY_STEPS);
  const earlier = element("p", { className: "caption" }, "The chain goes further back. For all of it, run ");
  earlier.append(element("code", {}, `afsim-lite trace why TRACE ${event.seq}`));
  const link = element("a", { href: "#sequence", onclick: () => showInSequence(event) }, "Show in the sequence chart");
  return element("div", { className: "story" }, steps[0].cause ? earlier : null, element("ol", {}, ...steps.map(storyStep)), link);
}

for (const finding of document.querySelectorAll("details[data-seq]")) {
  const event = EVENT_BY_SEQ.get(Number(finding.dataset.seq));
  if (event) finding.append(story(event));
}
