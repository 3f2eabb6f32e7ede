// Results as coloured words, and lists of tests.

import { linkToTest } from "./address.js";
import { h, pagedList, wrappable } from "./elements.js";
import { deviceLabelOf, groupBy, hasSeveralDevices, nameOf, outcomeOf, standingOf, weightOf } from "./summary.js";

/** Only what fails the run is red. @type {Record<Standing, string>} */
const SIGNS = { unjudged: "–", fine: "✓", warning: "!", known: "•", unexpected: "✗" };

/** @type {(standing: Standing, text: string) => HTMLElement} */
export const badge = (standing, text) =>
  h(`span.badge.${standing}`, {}, h("span", { "aria-hidden": true }, `${SIGNS[standing]}\u00a0`), text);

/** As in `FAIL luma-only` or `known crash`. @type {(test: Test) => string} */
export function resultWords(test) {
  const { headline, status, baseline_outcome } = outcomeOf(test);
  if (baseline_outcome === "expected") return headline;
  if (baseline_outcome === "unexpected") return headline.startsWith(status) ? `unexpected ${headline}` : headline;
  const words = standingOf(test) === "known" ? headline.replace(/^FAIL /, "").toLowerCase() : headline;
  return baseline_outcome === "known" ? `known ${words}` : `${baseline_outcome}: ${words}`;
}

/** In the colour of the test's result. @type {(test: Test, text: string) => HTMLElement} */
export function badgeLike(test, text) {
  const element = badge(standingOf(test), text);
  element.classList.toggle("built", outcomeOf(test).status === "built");
  return element;
}

/** @type {(test: Test, suffix?: string) => HTMLElement} */
export const resultBadge = (test, suffix = "") => badgeLike(test, resultWords(test) + suffix);

/** The worst first. @type {(tests: Test[], first: number) => Child} */
export function testList(tests, first) {
  const sorted = [...groupBy(tests, weightOf)].sort(([one], [other]) => other - one).flatMap(([, alike]) => alike);
  return pagedList(sorted, first, (test) => {
    const link = h("a.mono", { href: linkToTest(test) }, wrappable(nameOf(test)));
    const device = hasSeveralDevices && h("span.quiet", {}, deviceLabelOf(test));
    return h("li.test", {}, h("span", {}, resultBadge(test)), link, device);
  });
}
