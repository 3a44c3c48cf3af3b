// Lists of rows to tick, and the form that gives the ticked ones a category.

import { button, counted, el, folded, form, number, percent, showDialog, tag, textBox } from "./dom.js";
import { alertOf, change, load } from "./messages.js";
import { ask, state } from "./server.js";

const MODES = { Add: "Add to their labels", Remove: "Take off their labels", Only: "Replace their labels" };
const SOURCES = { user: "by you", file: "in the file", model: "by the model" };

export function showWholeText(row) {
  const text = el("div.document.long", { tabindex: 0, role: "region", "aria-label": "The whole text" });
  const dialog = showDialog(
    `Row ${number(row + 1)}`,
    text,
    button("Close", () => dialog.close()),
  );
  dialog.classList.add("wide");
  load(text, "Fetching the text…", async () => el("p", { dir: "auto" }, await ask("text", { row })));
}

/** A button that opens a row's whole text, if its `text` is only the opening. */
export function readAll({ row, text }) {
  return text.endsWith("…") && button("Read all", () => showWholeText(row), { class: "plain small" });
}

export function tags(labels) {
  return labels.length ? labels.flatMap((name) => [tag(name), " "]) : "no category ";
}

function labelOf({ labels, source, confidence }) {
  const sure = confidence === null ? "" : `, ${percent(confidence)} sure`;
  return source ? [tags(labels), SOURCES[source], sure] : "no label yet";
}

/** Rows with a check box each. With `guesses`, each shows its label as it stands. */
export function rowList(rows, { guesses = true, onchange = () => {} } = {}) {
  const boxes = rows.map(() => el("input", { type: "checkbox", onchange: changed }));
  const tickAll = button("Tick all", toggleAll);

  function changed() {
    tickAll.textContent = boxes.every((box) => box.checked) ? "Tick none" : "Tick all";
    onchange();
  }

  function toggleAll() {
    const wanted = !boxes.every((box) => box.checked);
    for (const box of boxes) box.checked = wanted;
    changed();
    tickAll.closest("main").focus({ preventScroll: true }); // Enter must then answer, and not press this again.
  }

  const item = (row, place) =>
    el(
      "li",
      {},
      el("label.check", {}, boxes[place], el("span", { dir: "auto" }, row.text)),
      el("div.about.quiet.small", {}, guesses && el("span", {}, labelOf(row)), readAll(row)),
    );
  const ticked = () => rows.filter((_, place) => boxes[place].checked).map(({ row }) => row);
  return {
    node: el("ul.plain.rows", {}, rows.map(item)),
    tickAll,
    ticked,
    toggleAll: () => rows.length && toggleAll(),
  };
}

/** A list with a form that labels its ticked rows. A name that is new becomes a category, with `keywords`. */
export function labellingList(rows, { name = "", keywords = [], done }) {
  const list = rowList(rows, { onchange: showCount });
  const category = textBox({
    value: name,
    list: "category-names",
    required: true,
    placeholder: "Category, old or new",
    "aria-label": "Category",
  });
  const apply = el("button.primary");
  const mode =
    state.multilabel &&
    el(
      "select",
      { "aria-label": "What to do with the category" },
      Object.entries(MODES).map(([value, text]) => el("option", { value }, text)),
    );

  function showCount() {
    apply.textContent = `Label ${counted(list.ticked().length, "row")}`;
    apply.disabled = !list.ticked().length;
  }

  /** The ticked rows, grouped by the labels that they are to have. */
  function wanted(label) {
    const groups = new Map();
    for (const row of rows.filter((own) => list.ticked().includes(own.row))) {
      const kept = mode && mode.value !== "Only" ? row.labels.filter((own) => own !== label) : [];
      const labels = JSON.stringify(mode?.value === "Remove" ? kept : [...kept, label]);
      groups.set(labels, [...(groups.get(labels) ?? []), row.row]);
    }
    return groups;
  }

  async function submit() {
    const typed = category.value;
    const known = [(own) => own.name === typed, (own) => folded(own.name) === folded(typed)].map((test) =>
      state.categories.find(test),
    );
    if (!known[1] && mode?.value === "Remove") return alertOf("refusal", `There is no category “${typed}”.`);
    const label =
      known.find(Boolean)?.name ?? (await change("add-category", { name: typed, keywords }))?.result;
    if (!label) return;
    for (const [labels, own] of wanted(label)) {
      if (!(await change("label", { rows: own, labels: JSON.parse(labels) }))) return;
    }
    done(label, list.ticked().length);
  }

  showCount();
  return [form("form.row.bulk", submit, list.tickAll, mode, category, apply), list.node];
}
