// Shows the view that the address names, and brings back an earlier one as the reader left it.

import { currentView } from "./address.js";
import { fill, h, select } from "./elements.js";
import { main, showSkipLinks } from "./enhance.js";
import { revealMarks } from "./listing.js";
import { overview } from "./overview.js";
import { testView } from "./test.js";
import { verdict } from "./written.js";

/** It is kept in the history, so that it outlasts a reload. @typedef {{scroll: number, link: number, rows: number[]}} Place */

/** @type {() => HTMLElement[]} */
const pagedLists = () => select(main, ".more").map((more) => /** @type {HTMLElement} */ (more.previousElementSibling));

/** @type {(followed?: Element | null) => void} */
function notePlace(followed) {
  const link = select(main, "a").findIndex((it) => it === followed);
  history.replaceState({ scroll: scrollY, link, rows: pagedLists().map((list) => list.childElementCount) }, "");
}

/** @type {(place: Place) => void} */
function returnTo({ scroll, link, rows }) {
  pagedLists().forEach((list, index) => {
    const more = /** @type {HTMLElement} */ (list.nextElementSibling);
    while (list.childElementCount < rows[index] && !more.hidden) more.click();
  });
  select(main, "a")[link]?.focus({ preventScroll: true });
  scrollTo(0, scroll);
}

/** @type {() => Child | Promise<Child>} */
function newView() {
  const { test, ...filter } = currentView();
  if (!test) return overview(filter, showSkipLinks);
  return testView(test, filter.device).catch((error) => [verdict, h("p", { role: "alert" }, error.message)]);
}

/** @type {(isFirst: boolean) => Promise<void>} */
async function route(isFirst) {
  main.ariaBusy = "true";
  const address = location.hash;
  const view = await newView();
  if (address !== location.hash) return;
  document.title = `${currentView().test ?? select(verdict, "h1")[0].textContent} · chromacheck`;
  revealMarks(fill(main, view));
  showSkipLinks();
  // The first view leaves the focus before the skip links.
  if (!isFirst) select(main, "h1")[0].focus({ preventScroll: true });
  if (history.state) returnTo(history.state);
  else scrollTo(0, 0);
  main.ariaBusy = "false";
  // Asking for the height forces the layout, so this is the time to open the page. scripts/time-report reads it.
  if (main.offsetHeight) main.dataset.openedMs ??= String(Math.round(performance.now()));
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => route(false));
addEventListener("beforeunload", () => notePlace(document.activeElement));
addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("a");
  if (link) notePlace(link);
});
addEventListener("keydown", (event) => {
  const [search] = select(main, "input");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});
route(true);
