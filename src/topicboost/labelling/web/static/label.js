// The Label screen: one row at a time, with the rows that resemble it.

import { choicesFor } from "./choices.js";
import { busy, button, counted, el, empty, fill, key, link, number } from "./dom.js";
import { change, load } from "./messages.js";
import { progressPanel } from "./progress.js";
import { rowList, showWholeText } from "./rows.js";
import { ask, state } from "./server.js";

const SHADES = 3; // The style sheet has as many strengths of a colour.
const FAINTEST = 0.15; // of the strongest word's weight
const PATIENCE_MS = 300; // A shorter wait is better left unmarked than flashed at.
const WHY_RANDOM =
  "This row was drawn at random, to measure how often the model is right. Its guess is hidden, so that it cannot sway you.";

/** Only the evidence for the likeliest label is marked, as both kinds together would be hard to read. */
function marked(pieces) {
  return pieces.map(([text, weight]) =>
    weight > FAINTEST ? el(`mark.for${Math.ceil(weight * SHADES)}`, {}, text) : text,
  );
}

function textOf(question) {
  const long = question.body.reduce((length, [text]) => length + text.length, 0) > 500;
  return el(
    long ? "div.document.long" : "div.document",
    { tabindex: 0, role: "region", "aria-label": "The row's text" },
    question.title.length > 0 && el("p.title", { dir: "auto" }, marked(question.title)),
    question.headers.length > 0 && el("p.headers", {}, marked(question.headers)),
    el("p", { dir: "auto" }, marked(question.body)),
    question.cut_short && button("Show the rest", () => showWholeText(question.row)),
  );
}

function nothingLeft() {
  const skipped = el(
    "a",
    { href: "#search?source=skipped" },
    `the ${counted(state.skipped, "row")} that you skipped`,
  );
  return empty(
    "There is nothing left to ask",
    el(
      "p",
      {},
      "Each row has a label, was skipped, or is a copy of one that has. ",
      state.skipped > 0 && ["You can look at ", skipped, "."],
    ),
    link("finish", "Finish"),
  );
}

export function labelScreen() {
  if (state.categories.length < 2) {
    const why = el("p", {}, "The model needs at least two to choose between.");
    const update = () => state.categories.length >= 2 && dispatchEvent(new Event("hashchange"));
    return { node: empty("First, make some categories", why, link("categories", "Make categories")), update };
  }
  const work = el("div");
  const progress = progressPanel();
  let current = null; // It is null while an answer is on its way, so that no key labels a row unseen.

  function show(question) {
    const similar = rowList(question.similar, { guesses: false });
    const answer = async (labels) => {
      const shown = current;
      if (!shown) return;
      current = null;
      const rows = [question.row, ...(labels ? similar.ticked() : [])];
      if (await change("label", { rows, labels })) await next();
      else current = shown;
    };
    const choices = choicesFor(question, answer);
    const skip = () => answer(null);
    const copies = question.copies > 1 && ` and ${number(question.copies - 1)} more with the same text`;
    const card = el(
      "article.card.question",
      { tabindex: -1, "aria-label": `Row ${question.row + 1}`, "data-row": question.row },
      el(
        "div.heading",
        {},
        el("h2.quiet.small", {}, `Row ${number(question.row + 1)}`, copies),
        button(["Skip ", key("→")], skip),
      ),
      question.random && el("p.check-note.small", {}, el("strong", {}, "Spot check. "), WHY_RANDOM),
      textOf(question),
      choices.node,
    );
    const heading = el(
      "h2",
      {},
      "Similar rows ",
      el("span.quiet.small", {}, "Those that you tick get the same answer."),
    );
    const others = el(
      "section.card.similar",
      {},
      el("div.heading", {}, heading, similar.tickAll),
      similar.node,
    );
    current = { card, choices, similar, skip };
    return [card, question.similar.length > 0 && others];
  }

  async function next() {
    current = null;
    const slow = setTimeout(() => fill(work, busy("The model is learning your categories…")), PATIENCE_MS);
    await load(work, null, async () => {
      const question = await ask("next").finally(() => clearTimeout(slow));
      return question ? show(question) : nothingLeft();
    });
    // With the focus on a long text, the arrow keys scroll it.
    (work.querySelector(".document.long") ?? current?.card)?.focus({ preventScroll: true });
    if (work.isConnected) scrollTo(0, 0);
  }

  function onkey(event, undo) {
    if (!current) return;
    const typing = event.target.matches("input[type=text]") && event.target.value;
    const tickAll = () => {
      current.similar.toggleAll();
      current.similar.node.scrollIntoView({ block: "nearest" });
    };
    const action = typing ? null : { ArrowRight: current.skip, ArrowLeft: undo, "+": tickAll }[event.key];
    if (!action) return current.choices.onkey(event);
    event.preventDefault();
    if (!event.repeat) action();
  }

  next();
  function update() {
    progress.update();
    current?.choices.update();
  }
  return { node: el("div.columns", {}, work, progress.node), update, onkey, undone: next };
}
