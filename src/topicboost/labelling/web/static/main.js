// The frame: which screen shows, undo, and the messages that concern the whole page.
//
// A screen is a function that gives {node, update, onkey, undone}. All but `node` are optional.

import { categoriesScreen } from "./categories.js";
import { busy, button, el, fill, showDialog } from "./dom.js";
import { finishScreen } from "./finish.js";
import { labelScreen } from "./label.js";
import { alertOf, change, showLastStep, showSaved } from "./messages.js";
import { searchScreen } from "./search.js";
import { ask, events, poll, state } from "./server.js";
import { tidyScreen } from "./tidy.js";

const SCREENS = {
  categories: categoriesScreen,
  label: labelScreen,
  search: searchScreen,
  tidy: tidyScreen,
  finish: finishScreen,
};
const LOST =
  "The connection to topicboost is lost. Everything that was shown as saved is safe. " +
  "If topicboost has stopped, run the same command again, and go on in the page that it opens.";

const main = document.getElementById("screen");
const undoButton = document.getElementById("undo");
let screen = null;
let otherTabDialog = null;
let undoing = false;

function showScreen() {
  const [wanted, query] = location.hash.slice(1).split("?");
  const start = state.categories.length < 2 ? "categories" : "label";
  const name = Object.hasOwn(SCREENS, wanted) ? wanted : start;
  if (name !== wanted) history.replaceState(null, "", `#${name}`);
  for (const step of document.querySelectorAll("nav a")) {
    step.ariaCurrent = step.hash === `#${name}` ? "page" : null;
  }
  alertOf("refusal", null);
  screen = SCREENS[name](new URLSearchParams(query));
  fill(main, screen.node).focus({ preventScroll: true });
  scrollTo(0, 0);
  screen.update?.();
}

function showState() {
  const files = state.files.map((file) => file.name).join(", ");
  document.getElementById("title").textContent = files;
  document.title = `${files} · topicboost`;
  undoButton.disabled = !state.last_step;
  undoButton.title = state.last_step?.description ?? "";
  if (!screen) showLastStep();
  alertOf(
    "training",
    state.problem && `The model could not learn from your latest changes. ${state.problem}`,
  );
  if (screen) screen.update?.();
  else showScreen();
}

function showConnection({ detail }) {
  alertOf("connection", detail === "lost" ? LOST : null);
  if (detail !== "other-tab" || otherTabDialog?.open) return;
  otherTabDialog = showDialog(
    "This project is open in another tab",
    el("p", {}, "Only one tab can make changes, so that neither overwrites the other. Your work is saved."),
    button("Go on in this tab", () => location.reload(), { class: "primary" }),
  );
  otherTabDialog.addEventListener("cancel", (event) => event.preventDefault());
}

async function undo() {
  if (!state?.last_step || undoing) return;
  undoing = true;
  const done = await change("undo", { step: state.last_step.number });
  if (done) {
    showSaved(`Undone: ${done.result}.`);
    await screen.undone?.();
  }
  undoing = false;
}

function onKey(event) {
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  const typing = event.target.matches("input[type=text], input[type=search], textarea") && event.target.value;
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !typing) {
    event.preventDefault();
    if (!event.repeat) undo();
  } else if (!undoing && !event.ctrlKey && !event.metaKey && !event.altKey) {
    screen?.onkey?.(event, undo);
  }
}

events.addEventListener("state", showState);
events.addEventListener("connection", showConnection);
addEventListener("hashchange", () => state && showScreen());
addEventListener("keydown", onKey);
// The next row arrives between the two clicks of a double click, and must not get the second.
main.addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest("article button") && event.stopPropagation(),
  true,
);
undoButton.addEventListener("click", undo);
fill(main, busy("Opening your project…"));
ask("claim").catch(() => {}); // The failure has been announced, and polling tries again.
poll();
