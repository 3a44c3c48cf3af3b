// How accurate the model is, how that has moved, and whether to go on.

import { counted, el, link, number, percent, redraw, svg } from "./dom.js";
import { state } from "./server.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [280, 110, 34, 8, 20];
const MOST_CATEGORIES = 8;
const FEW_CHECKS = 25; // With fewer, the estimate alone would mislead, so its interval leads.

function chart(history) {
  const [first, last] = [history[0][0], history.at(-1)[0]];
  const floor = Math.min(0.8, Math.floor(5 * Math.min(...history.map(([, , low]) => low))) / 5);
  const x = (answers) => LEFT + ((WIDTH - LEFT - 4) * (answers - first)) / (last - first);
  const y = (share) => TOP + ((HEIGHT - TOP - BOTTOM) * (1 - share)) / (1 - floor);
  const points = (column) => history.map((point) => `${x(point[0])},${y(point[column])}`);
  const description = `From ${percent(history[0][1])} after ${first} answers to ${percent(history.at(-1)[1])} after ${last}`;
  const level = (share) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: y(share), y2: y(share) }),
    svg("text", { x: LEFT - 5, y: y(share) + 3, "text-anchor": "end" }, percent(share)),
  ];
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
    [floor, (floor + 1) / 2, 1].map(level),
    svg("polygon", { points: [...points(2), ...points(3).reverse()].join(" ") }),
    svg("polyline", { points: points(1).join(" ") }),
    svg("circle", { cx: x(last), cy: y(history.at(-1)[1]), r: 3 }),
    svg("text", { x: LEFT, y: HEIGHT - 4 }, number(first)),
    svg("text", { x: WIDTH, y: HEIGHT - 4, "text-anchor": "end" }, counted(last, "answer")),
  );
}

const isRough = () => state.estimate.random < FEW_CHECKS && state.estimate.documents < 4 * FEW_CHECKS;

/** The estimate in a sentence. */
export function accuracySentence() {
  if (!state.unlabelled) return "Every row has a label, so none is left to the model.";
  if (!state.estimate)
    return "There is no estimate of the model’s accuracy yet. It comes after about 20 answers.";
  const { accuracy, low, high } = state.estimate;
  if (isRough())
    return `Between ${percent(low)} and ${percent(high)} of the model’s labels are right. More answers will narrow that.`;
  return `About ${percent(accuracy)} of the model’s labels are right, and very likely between ${percent(low)} and ${percent(high)}.`;
}

function accuracy() {
  const { estimate, history } = state;
  if (!estimate || !state.unlabelled) return el("p.quiet", {}, accuracySentence());
  const { low, high, random } = estimate;
  const basis = random ? `, from ${counted(random, "spot check")}` : "";
  const range = `${percent(low)} to ${percent(high)}`;
  const [figure, detail] = isRough()
    ? [range, `Best guess ${percent(estimate.accuracy)}`]
    : [percent(estimate.accuracy), `Very likely ${range}`];
  return [
    el(
      "p.figure",
      {},
      el("strong", {}, figure),
      `of the other ${counted(state.unlabelled, "row")} get the right label.`,
    ),
    el("p.quiet.small", {}, `${detail}${basis}.`),
    history.length > 1 && chart(history),
  ];
}

function advice() {
  const { estimate, gain } = state;
  if (!estimate || !state.unlabelled) return null;
  if (state.stopped_paying) {
    const why =
      gain !== null && gain < 0.01
        ? "Your last 100 answers added less than one point."
        : "The model gets nearly every row right.";
    const onward = el("p.row", {}, el("a.button", { href: "#tidy" }, "Tidy"), link("finish", "Finish"));
    return el(
      "div.advice.done",
      {},
      el("p", {}, el("strong", {}, "More labels have stopped paying. "), why),
      onward,
    );
  }
  let why = "The model is still learning from each answer.";
  if (gain !== null) why = `Your last 100 answers added up to ${counted(Math.round(100 * gain), "point")}.`;
  else if (isRough()) why = "The estimate is still rough.";
  else if (state.from_files > state.answers)
    why = "Each answer teaches the model something that it was unsure of.";
  return el("p.advice", {}, el("strong", {}, "Keep going. "), why);
}

function counts() {
  const largest = state.categories.filter(({ count }) => count).sort((a, b) => b.count - a.count);
  const bar = ({ name, count }) => {
    const meter = svg(
      "svg",
      { class: "bar", "aria-hidden": "true" },
      svg("rect", { width: `${(100 * count) / largest[0].count}%`, height: 7 }),
    );
    return el("li", {}, el("bdi.one-line", {}, name), meter, el("span", {}, number(count)));
  };
  const more = largest.length - MOST_CATEGORIES;
  const others = [
    state.from_files > 0 && `${number(state.from_files)} from the file`,
    state.skipped > 0 && `${number(state.skipped)} skipped`,
  ];
  return [
    el("h2", {}, `You have labelled ${counted(state.by_user, "row")}`),
    el("p.quiet.small", {}, [`${number(state.rows)} in all`, ...others].filter(Boolean).join(" · ")),
    el("ul.plain.counts.small", {}, largest.slice(0, MOST_CATEGORIES).map(bar)),
    more > 0 && el("a.small", { href: "#categories" }, `and ${more} more`),
  ];
}

export function progressPanel() {
  const [figures, tally] = [el("div"), el("section.card")];
  const learning = el("span.aside.learning", {}, "learning…");
  const shortcut = (name, meaning) => el("span", {}, el("kbd", {}, name), ` ${meaning}`);
  const node = el(
    "aside.side",
    { "aria-label": "Progress" },
    el("section.card", {}, learning, el("h2", {}, "The model’s accuracy"), figures),
    tally,
    el(
      "p.keys.quiet.small",
      {},
      shortcut("1", "choose"),
      shortcut("Enter", "accept"),
      shortcut("→", "skip"),
      shortcut("←", "undo"),
      shortcut("+", "tick the similar rows"),
    ),
  );
  function update() {
    learning.hidden = !state.learning;
    redraw(figures, [state.estimate, state.history, state.gain, state.unlabelled], () => [
      accuracy(),
      advice(),
    ]);
    redraw(tally, [state.categories, state.by_user, state.skipped], counts);
  }
  return { node, update };
}
