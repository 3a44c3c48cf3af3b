// What was saved and what was not. Nothing is shown as saved until the server has said that it is on disk.

import { busy, button, el, fill, redraw } from "./dom.js";
import { ConnectionError, save, state } from "./server.js";

const alerts = { connection: null, training: null, refusal: null };
const UNCONFIRMED = "Your last change was not confirmed as saved. Please make it again.";

/** Show an alert of one kind, or remove it with null. */
export function alertOf(kind, text) {
  alerts[kind] = text;
  const dismiss = () => button("Dismiss", () => alertOf("refusal", null));
  redraw(document.getElementById("alerts"), alerts, () =>
    Object.entries(alerts).map(
      ([own, shown]) => shown && el("p.alert", {}, el("span", {}, shown), own === "refusal" && dismiss()),
    ),
  );
}

export function showLastStep() {
  showSaved(state.last_step ? `Saved. ${state.last_step.description}.` : "Your work is saved as you go.");
}

export function showSaved(text) {
  fill(document.getElementById("saved"), el("span.tick", { "aria-hidden": "true" }, "✓"), text);
}

function showUnsaved() {
  fill(document.getElementById("saved"), el("strong.problem", {}, "Not saved."));
}

/** Make a change. It gives {result}, or else null once `complain` has shown why not. */
export async function change(action, body, complain = (text) => alertOf("refusal", text)) {
  try {
    const result = await save(action, body);
    alertOf("refusal", null);
    showLastStep();
    return { result };
  } catch (error) {
    showUnsaved();
    complain(error instanceof ConnectionError ? UNCONFIRMED : error.message);
    return null;
  }
}

/** Fill a node with what `work` gives. Meanwhile it shows `text`, and after a failure a way to try again. */
export async function load(node, text, work) {
  const attempt = {};
  node.attempt = attempt;
  if (text) fill(node, busy(text));
  let content;
  try {
    content = await work();
  } catch (error) {
    const again = button("Try again", () => load(node, text, work));
    content = el("div.card.state", { role: "alert" }, el("p", {}, error.message), again);
  }
  if (node.attempt === attempt) fill(node, content);
}
