// Sorts a `table.sortable` by its column heads, and filters its rows from an `input.filter` that controls it.
// A cell sorts by its `data-value`, a number, or else by its text.

const collator = new Intl.Collator(undefined, { numeric: true });

function compareCells(first, second) {
  if ("value" in first.dataset) {
    return first.dataset.value - second.dataset.value;
  }
  return collator.compare(first.textContent, second.textContent);
}

function sortBy(head) {
  const table = head.closest("table");
  const column = head.cellIndex;
  const ascending = head.getAttribute("aria-sort") !== "ascending";
  const sign = ascending ? 1 : -1;
  const rows = [...table.tBodies[0].rows];
  rows.sort((first, second) => sign * compareCells(first.cells[column], second.cells[column]));
  table.tBodies[0].append(...rows);
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  table.parentElement.scrollTop = 0;
}

for (const head of document.querySelectorAll("table.sortable thead th")) {
  const button = document.createElement("button");
  button.append(...head.childNodes);
  button.addEventListener("click", () => sortBy(head));
  head.append(button);
}

for (const input of document.querySelectorAll("input.filter")) {
  const table = document.getElementById(input.getAttribute("aria-controls"));
  input.hidden = false;
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const row of table.tBodies[0].rows) {
      row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
    }
  });
}

// Where a table does not fit its box, say so: phones and Macs hide their scroll bars.
for (const box of document.querySelectorAll(".scroll")) {
  const hint = document.createElement("p");
  hint.className = "scroll-hint quiet small";
  hint.hidden = true;
  box.before(hint);
  const observer = new ResizeObserver(() => {
    const more = [];
    if (box.scrollHeight > box.clientHeight + 1) {
      more.push("rows ↓");
    }
    if (box.scrollWidth > box.clientWidth + 1) {
      more.push("columns →");
    }
    hint.textContent = `Scroll the table for more ${more.join(" and ")}`;
    hint.hidden = more.length === 0;
  });
  observer.observe(box);
  observer.observe(box.firstElementChild);
}
