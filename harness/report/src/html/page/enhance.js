// What a script adds to the parts of a page that can be read without one.

import { copyButton, fill, h, select } from "./elements.js";
import { revealMarks } from "./listing.js";

export const [main] = select(document, "main");

/** @type {(place: HTMLElement) => void} */
function jumpTo(place) {
  place.focus();
  place.scrollIntoView({ block: place.matches("mark") ? "center" : "start" });
}

/** @type {() => void} */
export function showSkipLinks() {
  /** @param {HTMLElement} heading */
  const link = (heading) => {
    const attributes = { type: "button", "data-section": heading.parentElement?.id, onclick: () => jumpTo(heading) };
    return h("button", attributes, heading.textContent);
  };
  fill(select(document, "header nav")[0], select(main, "section > h2").slice(0, 12).map(link));
}

for (const element of select(main, "[data-copy]")) {
  element.after(" ", copyButton(element.textContent ?? "", element.dataset.copy ?? ""));
}
// What follows # in the address names a view, so a jump within one leaves it alone.
for (const link of select(main, "a[data-jump]")) {
  link.onclick = (event) => {
    event.preventDefault();
    const [place] = select(main, link.getAttribute("href") ?? "");
    if (place) jumpTo(place.matches("section") ? select(place, "h2")[0] : place);
  };
}
showSkipLinks();
revealMarks(main);
document.title = `${select(main, "h1")[0].textContent} · chromacheck`;
main.ariaBusy = "false";
