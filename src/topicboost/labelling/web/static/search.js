// The Search screen: find rows by their words or label, and confirm or correct many at once.

import { categoryNames } from "./categories.js";
import { button, counted, el, empty, field, form, number, redraw } from "./dom.js";
import { load } from "./messages.js";
import { labellingList } from "./rows.js";
import { ask, state } from "./server.js";

const PAGE = 20;
const MOST_ROWS = 2000;
const TYPING_PAUSE_MS = 250;
const SOURCES = {
  "": "Anyone",
  model: "The model",
  user: "You",
  file: "The file",
  skipped: "Skipped by you",
};

export function searchScreen(parameters) {
  const results = el("div");
  const names = categoryNames();
  const query = el("input", {
    type: "search",
    dir: "auto",
    placeholder: "Words in the text",
    oninput: searchSoon,
  });
  const category = el("select", { onchange: () => search() });
  const option = (value, text) => el("option", { value }, text);
  const source = el(
    "select",
    { onchange: () => search() },
    Object.entries(SOURCES).map((pair) => option(...pair)),
  );
  source.value = Object.hasOwn(SOURCES, parameters.get("source")) ? parameters.get("source") : "";
  let timer = null;
  let shown = PAGE;

  function searchSoon() {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  }

  function search(n = PAGE) {
    clearTimeout(timer);
    shown = n;
    results.ariaBusy = "true";
    return load(results, results.firstChild ? null : "Searching…", async () => {
      const wanted = {
        query: query.value,
        category: category.value || null,
        source: source.value || null,
        n,
      };
      const [rows, total] = await ask("search", wanted).finally(() => {
        results.ariaBusy = null;
      });
      if (!total) return empty("No rows match", el("p", {}, "Try fewer words, or another category."));
      const more =
        total > n && n < MOST_ROWS && button("Show more", () => search(Math.min(MOST_ROWS, n + 2 * PAGE)));
      return [
        el(
          "p.quiet",
          { role: "status" },
          total > n ? `The first ${number(n)} of ` : "",
          counted(total, "different text"),
        ),
        el("div.card", {}, labellingList(rows, { name: category.value, done: () => search(shown) }), more),
      ];
    });
  }

  function update() {
    const [chosen, all] = [
      category.value,
      state.categories.map(({ name }) => name).sort((a, b) => a.localeCompare(b)),
    ];
    redraw(category, all, () => [option("", "Any"), all.map((name) => option(name, name))]);
    category.value = all.includes(chosen) ? chosen : "";
    names.update();
  }

  search();
  queueMicrotask(() => query.focus());
  const node = el(
    "div.narrow",
    {},
    el("h2", {}, "Search your rows"),
    el(
      "p.quiet",
      {},
      "Tick rows to confirm or correct them together. To check the model’s work, choose a category.",
    ),
    form(
      "form.row.filters",
      search,
      field("Search for", query),
      field("Category", category),
      field("Labelled by", source),
    ),
    results,
    names.node,
  );
  return { node, update, undone: () => search(shown) };
}
