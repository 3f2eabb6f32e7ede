// Each distinct cause once, and each way in which drivers or compilers disagree.

import { linkToAll, linkToTest } from "./address.js";
import { resultBadge, resultWords } from "./badges.js";
import { ofCompilers, ofDrivers } from "./disagreement.js";
import { counted, fill, h, listed, pagedList, section } from "./elements.js";
import {
  caseOf,
  causeOf,
  compilerOf,
  deviceLabelOf,
  distinct,
  groupBy,
  hasSeveralDevices,
  standingOf,
  variantOf,
  worstFirst,
  worstOf,
} from "./summary.js";
import { accounts, emptySection } from "./written.js";

/** @type {(tests: Test[]) => string} */
const devicesOf = (tests) => (hasSeveralDevices ? listed(distinct(tests, deviceLabelOf), "device", 4) : "");
/** @type {(tests: Test[]) => string} */
const casesOf = (tests) => listed(distinct(tests, caseOf), "case", 2);
/** @type {(tests: Test[]) => string} */
const compilersOf = (tests) => listed(distinct(tests, compilerOf), "compiler", 4);
/** @type {(...parts: (string | undefined)[]) => HTMLElement} */
const smallPrint = (...parts) => h("p.quiet", {}, parts.filter(Boolean).join(" · "));

/** A badge for each result among `tests`, which opens an example. @type {(tests: Test[], aside: (alike: Test[]) => string) => Child} */
const results = (tests, aside) =>
  worstFirst(groupBy(tests, resultWords).values()).map((alike) => {
    const example = h("a", { href: linkToTest(alike[0]), title: "Open an example" }, resultBadge(alike[0]));
    return h("p", {}, example, " ", h("span.quiet", {}, aside(alike)));
  });

/** @type {(tests: Test[], filter: Filter) => HTMLElement} */
function causeRow(tests, filter) {
  const cause = causeOf(tests[0]);
  const all = h("a", { href: linkToAll(tests, { ...filter, finding: String(cause) }) }, counted(tests.length, "test"));
  const account = [accounts.get(cause)?.cloneNode(true), smallPrint(casesOf(tests), compilersOf(tests))];
  return h("li.cause", {}, h("div", {}, account), h("div", {}, results(tests, devicesOf)), all);
}

/** @type {(standing: Standing, tests: Test[], filter: Filter, first: number) => Child} */
export function causes(standing, tests, filter, first) {
  const groups = worstFirst(groupBy(tests.filter((test) => standingOf(test) === standing), causeOf).values());
  const empty = groups.length > 0 && emptySection(standing);
  return empty && fill(empty, [...empty.children], pagedList(groups, first, (alike) => causeRow(alike, filter)));
}

/** Flags are named only where a compiler is on two sides. @type {(side: Test[], all: Test[]) => string} */
function buildsOf(side, all) {
  const others = distinct(all.filter((test) => resultWords(test) !== resultWords(side[0])), compilerOf);
  const isFine = standingOf(side[0]) === "fine";
  /** @param {string} compiler */
  const name = (compiler) => {
    if (!others.includes(compiler)) return compiler;
    const variants = distinct(side.filter((test) => compilerOf(test) === compiler), variantOf);
    return variants.length > 2
      ? `${isFine ? "other builds" : counted(variants.length, "build")} of ${compiler}`
      : variants;
  };
  return distinct(side, compilerOf).flatMap(name).join(", ");
}

/** Each that has one of `shown` is shown whole. @type {(kind: "drivers" | "compilers", shown: Test[]) => Child} */
export function disagreementList(kind, shown) {
  const isOfDrivers = kind === "drivers";
  const wanted = new Set(shown);
  const rows = (isOfDrivers ? ofDrivers : ofCompilers).filter(({ tests }) => tests.some((test) => wanted.has(test)));
  const list = pagedList(rows, 8, ({ id, tests }) => {
    const where = smallPrint(isOfDrivers ? compilersOf(tests) : devicesOf(tests));
    const what = h(
      "div",
      {},
      h("p.mono", {}, casesOf(tests)),
      h("p", {}, accounts.get(causeOf(worstOf(tests)))?.querySelector(".reason")?.textContent),
      where,
    );
    const sides = results(tests, (side) => (isOfDrivers ? devicesOf(side) : buildsOf(side, tests)));
    const all = h("a", { href: linkToAll(tests, { disagreement: id }) }, counted(tests.length, "test"));
    return h("li.cause", {}, what, h("div", {}, sides), all);
  });
  const note = isOfDrivers
    ? "The same test gives different results on different devices."
    : "The same source, frame and sampler give different results on one device.";
  return rows.length > 0 && section(kind, `Where ${kind} disagree`, note, list);
}
