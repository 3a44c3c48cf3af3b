// The page of topics reads without this script. It adds a reader beside the map, and the choice of a merge.

function choose(element, among) {
  document.querySelector(`${among}.chosen`)?.classList.remove("chosen");
  element?.classList.add("chosen");
}

function showBesideMap(island, dot) {
  const card = document.getElementById(`topic-${island.dataset.topic}`).cloneNode(true);
  card.removeAttribute("id");
  document.getElementById("chosen-topic").replaceChildren(card);
  const reading = document.getElementById("reading");
  reading.textContent = dot?.textContent ?? "";
  reading.hidden = !dot;
  document.getElementById("chosen").hidden = false;
  choose(island, ".island");
  choose(dot, ".dot");
}

function setUpMap() {
  document.querySelector(".map").addEventListener("click", (event) => {
    const island = event.target.closest(".island");
    if (!island) return;
    event.preventDefault();
    showBesideMap(island, event.target.closest(".dot"));
  });
  showBesideMap(document.querySelector(".island"), null);
}

function setUpTree(tree) {
  const boxes = [...tree.querySelectorAll("input")];
  const forks = [...tree.querySelectorAll("g")];
  const boxesUnder = (fork) => boxes.slice(Number(fork.dataset.first), Number(fork.dataset.last) + 1);
  const isTicked = (fork) => boxesUnder(fork).every((box) => box.checked);

  function showMerge() {
    const numbers = boxes.filter((box) => box.checked).map((box) => Number(box.value));
    const merge = document.getElementById("merge");
    merge.querySelector("code").textContent = `--merge ${numbers.sort((a, b) => a - b).join(",")}`;
    merge.hidden = numbers.length < 2;
    for (const fork of forks) fork.classList.toggle("chosen", isTicked(fork));
  }

  for (const fork of forks) {
    fork.addEventListener("click", () => {
      const wanted = isTicked(fork) ? [] : boxesUnder(fork);
      for (const box of boxes) box.checked = wanted.includes(box);
      showMerge();
    });
  }
  tree.addEventListener("change", showMerge);
  for (const control of [...boxes, document.getElementById("merge-help")]) control.hidden = false;
}

setUpMap();
for (const tree of document.querySelectorAll(".tree")) setUpTree(tree);
