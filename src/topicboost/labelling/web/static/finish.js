// The Finish screen: the downloads, and the project's files.

import { busy, button, counted, el, fill, number, redraw } from "./dom.js";
import { alertOf, change, showSaved } from "./messages.js";
import { accuracySentence } from "./progress.js";
import { download, state, upload } from "./server.js";

const DOWNLOADS = [
  [
    "labelled.xlsx",
    "Excel workbook",
    "Every row as it came, with its label, who gave it, and the confidence.",
  ],
  ["labelled.csv", "CSV file", "The same table, for any other program."],
  ["report.html", "Report", "One page about the categories, to send to a colleague. It quotes some rows."],
  ["model.topicboost", "Model", "Labels other files without this page, by the command topicboost predict."],
];
const MOST_BYTES = 200e6; // The server's limit, which it can only enforce by dropping the connection.
const KEEP_DOWNLOAD_MS = 60000;

/** Run `work` for a button, with its progress and its failure shown in `status`. */
async function attempt(control, status, waiting, work) {
  if (control.ariaDisabled) return;
  control.ariaDisabled = "true";
  fill(status, busy(waiting));
  try {
    fill(status, el("p.small", {}, "✓ ", await work()));
  } catch (error) {
    fill(status, el("p.problem", {}, error.message));
  }
  control.ariaDisabled = null;
}

function downloadItem([name, title, explanation], place) {
  const status = el("div.outcome", { role: "status" });
  async function fetchFile() {
    const href = URL.createObjectURL(await download(name));
    const saved = `${state.files[0].name.replace(/(\.\w+)?(\.gz)?$/, "")}-${name}`;
    el("a", { href, download: saved }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
    return ["Downloaded as ", el("bdi", {}, saved)];
  }
  const attributes = { class: place ? null : "primary", "aria-label": `Download the ${title}` };
  const control = button(
    "Download",
    () => attempt(control, status, "Labelling every row…", fetchFile),
    attributes,
  );
  return el(
    "li",
    {},
    el("div", {}, el("h3", {}, title), el("div.quiet.small", {}, explanation), status),
    control,
  );
}

function summary() {
  const figure = (count, name) =>
    el("div.card", {}, el("dt.quiet.small", {}, name), el("dd.value", {}, number(count)));
  const skipped =
    state.estimate &&
    state.skipped > 0 &&
    ` The model also labels the ${counted(state.skipped, "row")} that you skipped, where it may do worse.`;
  const hasModel = state.categories.length >= 2;
  return [
    el(
      "dl.headline",
      {},
      figure(state.rows, "Rows"),
      figure(state.by_user, "Labelled by you"),
      state.from_files > 0 && figure(state.from_files, "Labelled in the file"),
      figure(hasModel ? state.unlabelled : 0, "Labelled by the model"),
    ),
    hasModel
      ? el("p.verdict", {}, accuracySentence(), skipped)
      : el(
          "p.notice",
          {},
          "The model labels nothing until you ",
          el("a", { href: "#categories" }, "make two categories"),
          ".",
        ),
  ];
}

function fileItem({ name, rows, added }) {
  const remove = async () => (await change("remove-file", { name })) && showSaved(`Removed ${name}.`);
  return el(
    "li",
    {},
    el("div", {}, el("bdi", {}, name), " ", el("span.quiet.small", {}, counted(rows, "row"))),
    added && button("Remove", remove, { "aria-label": `Remove ${name}` }),
  );
}

export function finishScreen() {
  const [figures, files, notes] = [el("div"), el("ul.plain.items"), el("div.quiet.small")];
  const status = el("div.outcome", { role: "status" });
  const chooser = el("input", { type: "file", hidden: true, onchange: addFile });
  const add = button("Add a file…", () => chooser.click());

  async function addFile() {
    const [file] = chooser.files;
    alertOf("refusal", null);
    await attempt(add, status, `Reading ${file.name}…`, async () => {
      if (file.size > MOST_BYTES)
        throw new Error("This file is over 200 MB. Name it after the others in the command.");
      await upload(file);
      return `Added ${file.name}. Its rows will be in your downloads.`;
    });
    chooser.value = "";
  }

  function update() {
    redraw(
      figures,
      [state.rows, state.by_user, state.unlabelled, state.estimate, state.categories.length],
      summary,
    );
    redraw(files, state.files, () => state.files.map(fileItem));
    redraw(notes, state.notes, () =>
      [...state.notes, `Your work is kept in ${state.project}.`].map((note) => el("p", {}, note)),
    );
  }

  const node = el(
    "div.narrow",
    {},
    el("h2", {}, "Take your results"),
    figures,
    el("ul.plain.items.card", {}, DOWNLOADS.map(downloadItem)),
    el(
      "section",
      {},
      el("div.heading", {}, el("h2", {}, "Files in this project"), add, chooser),
      el(
        "p.quiet",
        {},
        "When more rows arrive, add their file. The model labels them with what it has learned.",
      ),
      status,
      el("div.card", {}, files, el("details", {}, el("summary.small", {}, "What was read"), notes)),
    ),
  );
  return { node, update };
}
