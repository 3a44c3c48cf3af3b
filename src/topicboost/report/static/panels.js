// Opens the `dialog.panel` that a link names as a modal dialog, which holds the keyboard's focus, closes on Esc,
// and then gives the focus back. An open panel is one step in the browser's history, so Back closes it.

function openPanel(panel) {
  panel.showModal();
  panel.scrollTop = 0;
  history.pushState({ panel: panel.id }, "");
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const target = link && document.getElementById(link.hash.slice(1));
  const current = document.querySelector(".panel[open]");
  // A click on the backdrop has the dialog itself as its target.
  if (current && (event.target === current || link?.matches(".close"))) {
    event.preventDefault();
    current.close();
  } else if (target?.matches(".panel")) {
    event.preventDefault();
    link.focus(); // Safari does not focus a link that is clicked.
    openPanel(target);
  }
});

for (const panel of document.querySelectorAll(".panel")) {
  panel.addEventListener("close", () => {
    if (history.state?.panel === panel.id && !panel.open) {
      history.back();
    }
  });
}

addEventListener("popstate", () => {
  const wanted = document.getElementById(history.state?.panel);
  const current = document.querySelector(".panel[open]");
  if (current !== wanted) {
    current?.close();
    wanted?.showModal();
  }
});

// After a reload, or from an address that names a panel, start with the page itself.
const named = document.getElementById(location.hash.slice(1));
history.replaceState(null, "");
if (named?.matches(".panel")) {
  location.replace("#closed");
  openPanel(named);
}
