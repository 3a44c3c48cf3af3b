// The Tidy screen: labels that may be slips, and groups of rows that may be missing categories.

import { categoryNames } from "./categories.js";
import { editCategory } from "./category-list.js";
import { button, counted, el, fill, percent, redraw, tag } from "./dom.js";
import { change, load } from "./messages.js";
import { labellingList, readAll, tags } from "./rows.js";
import { ask, state } from "./server.js";

const LEAST_LABELS = 20;
const KEYWORDS = 6;

const note = (text) => el("p.card.quiet", {}, text);

function doubtCard(doubt) {
  const actions = el("div.row");
  async function decide(labels, outcome) {
    if (!(await change("label", { rows: [doubt.row], labels }))) return;
    fill(actions, el("p", {}, `✓ ${outcome} `, tags(labels)));
    node.classList.add("used");
    node.nextElementSibling?.querySelector(".row button")?.focus();
  }
  fill(
    actions,
    button(["Keep ", tags(doubt.labels)], () => decide(doubt.labels, "Kept")),
    button(["Change to ", tags(doubt.predicted)], () => decide(doubt.predicted, "Changed to")),
  );
  const node = el(
    "li.card",
    {},
    el("p", { dir: "auto" }, doubt.text, " ", readAll(doubt)),
    el("p.quiet.small", {}, `The model is ${percent(doubt.confidence)} sure of another label.`),
    actions,
  );
  return node;
}

function groupCard(group) {
  const body = el("div");
  function done(name, count) {
    fill(
      body,
      el(
        "p",
        {},
        `✓ Labelled ${counted(count, "row")} `,
        tag(name),
        ". The model will look for more like them.",
      ),
    );
    node.classList.add("used");
  }
  fill(body, labellingList(group.examples, { keywords: group.words.slice(0, KEYWORDS), done }));
  const node = el(
    "li.card",
    {},
    el("span.aside", {}, `about ${counted(group.size, "row")}`),
    el("h3", { dir: "auto" }, group.name),
    body,
  );
  return node;
}

export function tidyScreen() {
  const [doubts, groups, categories] = [el("div"), el("div"), el("div.chips")];
  const names = categoryNames();

  function review(node, action, waiting, card, none) {
    load(node, waiting, async () => {
      if (state.by_user + state.from_files < LEAST_LABELS)
        return note(`Come back when ${LEAST_LABELS} rows have a label.`);
      const found = await ask(action);
      return found.length ? el("ul.plain.stack", {}, found.map(card)) : note(none);
    });
  }

  function reviewAll() {
    review(doubts, "doubts", "Checking the labels…", doubtCard, "No label looks wrong.");
    review(groups, "unfamiliar", "Looking for unfamiliar rows…", groupCard, "No group of rows stands out.");
  }

  function update() {
    const chip = (own) =>
      button(el("bdi", {}, own.name), () => editCategory(own, reviewAll), {
        "aria-label": `Edit ${own.name}`,
      });
    redraw(categories, state.categories, () =>
      state.categories.length ? state.categories.map(chip) : el("p.quiet", {}, "There are none yet."),
    );
    names.update();
  }

  const part = (heading, explanation, content) =>
    el("section", {}, el("h2", {}, heading), el("p.quiet", {}, explanation), content);
  reviewAll();
  const node = el(
    "div",
    {},
    part("Categories", "Choose one to rename, merge or delete it.", categories),
    el(
      "div.halves",
      {},
      part(
        "Doubtful labels",
        "The model disagrees with these. Some may be slips, and on others you know better.",
        doubts,
      ),
      part(
        "Unfamiliar rows",
        "These are unlike the labelled rows. A group may be a category that you have missed.",
        groups,
      ),
    ),
    names.node,
  );
  return { node, update, undone: reviewAll };
}
