// The events that the page holds, and the causes that tie them together.
"use strict";

const LOSSES = ["MESSAGE_DISCARDED", "EXCHANGE_REQUEST_FAILED"];

const EVENTS = DATA.events.map(
  ([seq, time, kind, platform, part, cause, source, sentence, fields]) => {
    const place = [platform, part].filter(Boolean).join(".");
    const isTrouble = LOSSES.includes(kind) || fields.startsWith("kind=empty");
    return { seq, time, kind, platform, part, place, cause, source, sentence, fields, isTrouble };
  },
);
const EVENT_BY_SEQ = new Map(EVENTS.map((event) => [event.seq, event]));

// The event and those of its causes that the page holds, the earliest first.
function chainTo(event) {
  const chain = [];
  for (let link = event; link; link = link.cause < link.seq && EVENT_BY_SEQ.get(link.cause))
    chain.push(link);
  return chain.reverse();
}

// All that the page holds of what the event led to, in order.
function consequencesOf(event) {
  const reached = new Set([event.seq]);
  return EVENTS.filter((later) => reached.has(later.cause) && reached.add(later.seq));
}
