// The user's categories: add one, and rename, merge or delete it.

import {
  button,
  counted,
  el,
  field,
  form,
  keywordsIn,
  link,
  number,
  redraw,
  showDialog,
  textBox,
} from "./dom.js";
import { change } from "./messages.js";
import { state } from "./server.js";

/** Open the dialog for one category. `done` is called after a change. */
export function editCategory({ name, keywords, count }, done) {
  const problem = el("p.problem", { role: "alert" });
  const newName = textBox({ value: name, required: true });
  const words = el("textarea", { rows: 3, dir: "auto" }, keywords.join(", "));
  const others = state.categories.filter((own) => own.name !== name);
  const target = el(
    "select",
    { required: true },
    el("option", { value: "" }, "Choose…"),
    others.map((own) => el("option", { value: own.name }, own.name)),
  );

  async function apply(action, body) {
    if (await change(action, { name, ...body }, (text) => problem.replaceChildren(text))) {
      dialog.close();
      done();
    }
  }

  function saveEdits() {
    const edited = words.value === words.defaultValue ? keywords : keywordsIn(words.value);
    apply("edit-category", { new_name: newName.value, keywords: edited });
  }

  const dialog = showDialog(
    name,
    form(
      "form",
      saveEdits,
      field("Name", newName),
      field("Keywords, with commas between them", words),
      el(
        "div.row",
        {},
        el("button.primary", {}, "Save"),
        button("Cancel", () => dialog.close()),
      ),
    ),
    problem,
    others.length > 0 &&
      form(
        "form.row.ruled",
        () => apply("merge-category", { into: target.value }),
        field("Merge into", target),
        el("button", {}, "Merge"),
      ),
    el(
      "div.row.ruled",
      {},
      el(
        "p.quiet.small",
        {},
        count ? `Deleting it takes this label off ${counted(count, "row")}. ` : "",
        "You can undo each of these.",
      ),
      button("Delete", () => apply("delete-category", {}), { class: "danger" }),
    ),
  );
}

export function categoryList() {
  const list = el("ul.plain.categories");
  const next = el("div.next");
  const name = textBox({ required: true });
  const keywords = textBox({ placeholder: "invoice, charged twice" });
  const several = el("input", { type: "checkbox", onchange: allowSeveral });
  const total = el("span.aside");
  let shown = state.categories.length;

  async function add() {
    if (!(await change("add-category", { name: name.value, keywords: keywordsIn(keywords.value) }))) return;
    name.value = keywords.value = "";
    name.focus();
  }

  async function allowSeveral() {
    several.saving = true;
    await change("multilabel", { allowed: several.checked });
    several.saving = false;
    update();
  }

  function item(category) {
    const edit = () =>
      editCategory(category, () => document.getElementById("screen").focus({ preventScroll: true }));
    return el(
      "li",
      {},
      el(
        "div",
        {},
        el("bdi", {}, category.name),
        el("div.quiet.small.one-line", { dir: "auto" }, category.keywords.join(", ")),
      ),
      category.count > 0 && el("span.quiet.small", { title: "Labelled rows" }, number(category.count)),
      button("Edit", edit, { "aria-label": `Edit ${category.name}` }),
    );
  }

  function nextStep() {
    if (state.categories.length < 2)
      return el("p.quiet.small", {}, "Make at least two categories to start labelling.");
    const start = link("label", state.answers ? "Go on labelling" : "Start labelling");
    start.id = "start";
    return start;
  }

  function update() {
    const none = () => el("li.quiet", {}, "None yet. Name some topics, or type your own here.");
    redraw(list, state.categories, () => (state.categories.length ? state.categories.map(item) : none()));
    if (state.categories.length > shown) list.scrollTop = list.scrollHeight;
    shown = state.categories.length;
    total.textContent = shown || "";
    redraw(next, [state.categories.length < 2, state.answers > 0], nextStep);
    if (!several.saving) several.checked = state.multilabel;
  }

  const node = el(
    "aside.card.side",
    { "aria-label": "Your categories" },
    total,
    el("h2", {}, "Your categories"),
    list,
    form(
      "form.ruled",
      add,
      field("New category", name),
      el("div.row", {}, field("Keywords (optional)", keywords), el("button", {}, "Add")),
    ),
    el("label.check.ruled", {}, several, "A row can have several categories"),
    next,
  );
  return { node, update };
}
