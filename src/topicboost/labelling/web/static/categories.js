// The Categories screen: the collection's topics, beside the categories that the user has made.

import { categoryList } from "./category-list.js";
import { button, counted, el, empty, fill, form, redraw, tag, textBox } from "./dom.js";
import { change, load } from "./messages.js";
import { ask, state } from "./server.js";

const FEWEST_TOPICS = 2;
const MOST_TOPICS = 200;
const TOPIC_STEP = 1.5;
const KEYWORDS = 6; // A topic's later words often belong to its neighbours too.
let known = { rows: null, topics: null }; // They take seconds to find, so they are kept between visits.

/** The names of the categories, for a text box to offer. */
export function categoryNames() {
  const node = el("datalist", { id: "category-names" });
  const names = () => state.categories.map(({ name }) => name);
  return { node, update: () => redraw(node, names(), () => names().map((value) => el("option", { value }))) };
}

function topicCard(topic) {
  const keywords = topic.words.slice(0, KEYWORDS);
  const name = textBox({
    list: "category-names",
    placeholder: "Name it",
    "aria-label": `A category for ${topic.name}`,
  });
  const foot = el("div.foot");

  async function add() {
    if (!name.value.trim()) {
      name.value = topic.words[0] ?? "";
      name.select();
    } else if (await change("add-category", { name: name.value, keywords })) {
      let next = node.nextElementSibling;
      while (next && !next.querySelector("input")) next = next.nextElementSibling;
      (next?.querySelector("input") ?? document.getElementById("start"))?.focus();
    }
  }

  function update() {
    const used = state.categories.find(
      (own) => keywords.length && keywords.every((word) => own.keywords.includes(word)),
    );
    node.classList.toggle("used", Boolean(used));
    redraw(foot, used?.name ?? null, () =>
      used ? el("p", {}, "✓ In ", tag(used.name)) : form("form.row", add, name, el("button", {}, "Add")),
    );
  }

  const node = el(
    "li.card.topic",
    {},
    el("span.aside", {}, counted(topic.size, "row")),
    el("h3", { dir: "auto" }, topic.name),
    el("p.quiet.small", { dir: "auto" }, topic.words.filter((word) => !topic.name.includes(word)).join(", ")),
    topic.examples.map(({ text }) => el("blockquote.clamped", { dir: "auto", title: text }, text)),
    foot,
  );
  update();
  return { node, update };
}

export function categoriesScreen() {
  const [list, names] = [categoryList(), categoryNames()];
  const topics = el("div");
  const sizing = el("div.row");
  let cards = [];

  function showTopics(size) {
    load(topics, "Finding the topics of your rows…", async () => {
      if (size || known.rows !== state.rows)
        known = { rows: state.rows, topics: await ask("topics", { n_topics: size }) };
      const count = size ?? known.topics.length;
      const resize = (text, to) =>
        button(text, () => showTopics(to), { disabled: to < FEWEST_TOPICS || to > MOST_TOPICS });
      fill(
        sizing,
        resize("Fewer topics", Math.round(count / TOPIC_STEP)),
        resize("More topics", Math.ceil(count * TOPIC_STEP)),
      );
      cards = known.topics.map(topicCard);
      if (!cards.length)
        return empty(
          "No topics were found",
          el("p", {}, "The rows have too few words in common. Type your own categories."),
        );
      return el(
        "ul.plain.topics",
        {},
        cards.map((card) => card.node),
      );
    });
  }

  showTopics(null);
  const found = el(
    "section",
    {},
    el("div.heading", {}, el("h2", {}, "What your rows are about"), sizing),
    el(
      "p.quiet",
      {},
      "Name a topic to make it a category. Give several topics one name to merge them, and ignore the rest.",
    ),
    topics,
  );
  return {
    node: el("div.columns.aside-first", {}, found, list.node, names.node),
    update() {
      for (const part of [list, names, ...cards]) part.update();
    },
  };
}
