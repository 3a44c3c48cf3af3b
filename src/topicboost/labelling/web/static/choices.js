// The answers to one question. A digit picks one, Enter takes the suggestion, and letters find or add one.
//
// With up to ten categories, each keeps its digit from row to row. With more, the digits go to the likeliest.

import { button, el, fill, folded, key, percent, redraw, textBox } from "./dom.js";
import { change } from "./messages.js";
import { state } from "./server.js";

const DIGITS = [..."1234567890"];
const WORTH_A_REASON = 0.1; // A less likely category's words are mostly noise.
const MOST_UNFOLDED = 15; // More would push the similar rows out of sight.
const MOST_LISTED = 300; // The others are found by typing.

/** The names that hold every typed word, with the closest first. */
function matching(names, query) {
  const rank = (name) => (folded(name) === query ? 0 : folded(name).startsWith(query) ? 1 : 2);
  const found = names.filter((name) => query.split(/\s+/).every((word) => folded(name).includes(word)));
  return found.sort((a, b) => rank(a) - rank(b) || a.length - b.length);
}

export function choicesFor(question, answer) {
  const likely = new Map(question.likely.map(([name, probability, words]) => [name, { probability, words }]));
  const ticked = new Set(question.suggested);
  const list = el("div");
  const finder = textBox({
    placeholder: "Find or add a category",
    "aria-label": "Find or add a category",
    oninput,
  });
  const confirm = button("", () => answer([...ticked]), { class: "primary" });
  let numbered = [];
  let found = []; // what the typed text offers, as functions that choose it
  let active = 0;

  function oninput() {
    active = 0;
    update();
  }

  function clear() {
    finder.value = "";
    oninput();
    node.closest("article").focus({ preventScroll: true });
  }

  function choose(name) {
    if (!state.multilabel) return answer([name]);
    if (!ticked.delete(name)) ticked.add(name);
    clear();
  }

  async function add(name) {
    const added = await change("add-category", { name });
    if (added) choose(added.result);
  }

  function choice(name, shortcut, highlighted) {
    const { probability, words } = likely.get(name) ?? {};
    const explained = probability >= WORTH_A_REASON || name === question.likely[0]?.[0];
    const chosen = state.multilabel ? ticked.has(name) : highlighted;
    return el(
      chosen || highlighted ? "button.choice.chosen" : "button.choice",
      {
        type: "button",
        onclick: () => choose(name),
        "aria-keyshortcuts": shortcut,
        "aria-pressed": state.multilabel && `${chosen}`,
      },
      shortcut && key(shortcut),
      el(
        "span.name",
        {},
        el("bdi", {}, name),
        explained && words.length > 0 && el("span.why", { dir: "auto" }, words.join(", ")),
      ),
      probability >= 0.005 && el("span.chance", {}, percent(probability)),
      highlighted && key("Enter"),
    );
  }

  function offers(names, typed) {
    const matches = matching(names, folded(typed)).slice(0, DIGITS.length);
    const isNew = !matches.some((name) => folded(name) === folded(typed));
    found = [...matches.map((name) => () => choose(name)), ...(isNew ? [() => add(typed)] : [])];
    const adding = active === matches.length;
    const addition = [
      el("span.name", {}, "Add the category “", el("bdi", {}, typed), "”"),
      adding && key("Enter"),
    ];
    return el(
      "div.choices.one-column",
      {},
      matches.map((name, place) => choice(name, null, place === active)),
      isNew && button(addition, () => add(typed), { class: adding ? "choice chosen" : "choice" }),
    );
  }

  function everything(names) {
    const few = names.length <= DIGITS.length;
    const leading = few ? names : [...new Set([...likely.keys(), ...question.suggested, ...ticked])];
    const others = names.filter((name) => !leading.includes(name)).sort((a, b) => a.localeCompare(b));
    const suggested = (name) => !state.multilabel && question.suggested[0] === name;
    const chips = el(
      "div.chips",
      {},
      others.slice(0, MOST_LISTED).map((name) => button(el("bdi", {}, name), () => choose(name))),
    );
    const isFolded = others.length > MOST_UNFOLDED && likely.size > 0;
    numbered = leading;
    return [
      el(
        "div.choices",
        {},
        leading.map((name, place) => choice(name, DIGITS[place], suggested(name))),
      ),
      isFolded
        ? el("details", {}, el("summary", {}, `${others.length} other categories`), chips)
        : others.length > 0 && chips,
    ];
  }

  function update() {
    const [names, typed] = [state.categories.map(({ name }) => name), finder.value.trim()];
    redraw(list, [names, typed, active, [...ticked], state.multilabel], () =>
      typed ? offers(names, typed) : everything(names),
    );
    confirm.hidden = !state.multilabel;
    redraw(confirm, ticked.size, () => [
      ticked.size ? `Save ${ticked.size} ticked ` : "None of these ",
      key("Enter"),
    ]);
  }

  function actionFor(event) {
    const typed = finder.value.trim();
    if (event.key === "Enter" && event.target.matches("a, button, summary")) return null;
    if (event.key === "Enter")
      return typed ? found[active] : (state.multilabel || ticked.size > 0) && (() => answer([...ticked]));
    if (event.key === "Escape") return clear;
    if (!typed) {
      // On some keyboards, a digit's key gives another sign unless Shift is held.
      const digit = DIGITS.includes(event.key)
        ? event.key
        : !event.shiftKey && /^Digit(\d)$/.exec(event.code)?.[1];
      const name = event.target !== finder && numbered[DIGITS.indexOf(digit)];
      return name && (() => choose(name));
    }
    const move = (step) => () => {
      active = (active + step + found.length) % found.length;
      update();
    };
    return { ArrowDown: move(1), ArrowUp: move(-1) }[event.key];
  }

  function onkey(event) {
    const action = actionFor(event);
    if (action) {
      event.preventDefault();
      if (!event.repeat) action();
    } else if (/^\p{L}$/u.test(event.key) || event.key === "Process") {
      finder.focus({ preventScroll: true }); // The letter then lands in it.
    }
  }

  const node = fill(el("div.answers"), el("div.row", {}, finder, confirm), list);
  update();
  return { node, update, onkey };
}
