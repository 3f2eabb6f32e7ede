// The parts of the page that chromacheck wrote as HTML. The views are built around them.

import { select } from "./elements.js";

export const [verdict, answer] = ["#verdict", "#answer"].map((id) => select(document, id)[0]);
const [unfiltered] = select(document, "#unfiltered");

/** @type {(kind: "cause" | "device") => Map<number, HTMLElement>} */
const numbered = (kind) => new Map(select(unfiltered, `[data-${kind}]`).map((it) => [Number(it.dataset[kind]), it]));

/** What is said of each cause, by its number. */
export const accounts = numbered("cause");
/** The same of each device. */
export const deviceDescriptions = numbered("device");

/** The section for the causes of one standing, without its list. @type {(standing: Standing) => HTMLElement | undefined} */
export function emptySection(standing) {
  const [written] = select(unfiltered, `#${standing}`);
  const section = /** @type {HTMLElement | undefined} */ (written?.cloneNode());
  section?.append(...select(written, ":scope > :not(ul)").map((part) => part.cloneNode(true)));
  return section;
}
