// The panel that tells why an event happened, under a finding or a row of the table.
"use strict";

const STEPS_AT_FIRST = 10;
const MOST_STEPS = 200;
const EXPLANATIONS = new Map(DATA.explanations.map((each) => [each.seq, each]));

function storyStep(event) {
  return element(
    "li",
    { title: `#${event.seq} ${event.kind}` },
    element("span", { className: "number muted" }, timeText(event.time)),
    element("span", { className: event.isTrouble ? "sentence bad" : "sentence" }, event.sentence),
    element("code", { className: "muted" }, event.source),
  );
}

function storySteps(event, most) {
  const chain = chainTo(event).slice(-MOST_STEPS);
  const steps = chain.slice(-most);
  const panel = element("div", {}, element("ol", {}, ...steps.map(storyStep)));
  if (steps.length < chain.length) {
    const onclick = () => panel.replaceWith(storySteps(event, MOST_STEPS));
    panel.prepend(element("button", { onclick }, `Show ${chain.length - steps.length} earlier`));
  } else if (steps[0].cause) {
    const command = element("code", {}, `afsim-lite trace why TRACE ${event.seq}`);
    panel.prepend(
      element("p", { className: "caption" }, "The chain goes further back: see ", command),
    );
  }
  return panel;
}

function story(event) {
  const { obstacles = [], advice } = EXPLANATIONS.get(event.seq) ?? {};
  const titled = (title, body) => [element("h4", {}, title), body];
  // Advice has its commands between backticks.
  const withCode = (text) =>
    text.split("`").map((piece, index) => (index % 2 ? element("code", {}, piece) : piece));
  return element(
    "div",
    { className: "story" },
    ...titled("How it came about", storySteps(event, STEPS_AT_FIRST)),
    ...(obstacles.length
      ? titled(
          "What stood in the way",
          element("ul", {}, ...obstacles.map((text) => element("li", {}, text))),
        )
      : []),
    ...(advice ? titled("Help", element("p", {}, ...withCode(advice))) : []),
    element(
      "a",
      { href: "#sequence", onclick: () => showInSequence(event) },
      "Show in the sequence chart",
    ),
  );
}

for (const finding of document.querySelectorAll("details[data-seq]")) {
  const event = EVENT_BY_SEQ.get(Number(finding.dataset.seq));
  if (event) finding.append(story(event));
}
