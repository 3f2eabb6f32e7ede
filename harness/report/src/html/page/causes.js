// Each distinct cause once, and each way in which drivers or compilers disagree.

import { linkToAll, linkToTest } from "./address.js";
import { resultBadge, resultWords } from "./badges.js";
import { ofCompilers, ofDrivers } from "./disagreement.js";
import { counted, h, listed, pagedList, prose, section } from "./elements.js";
import {
  buildOf,
  caseOf,
  causeOf,
  compilerOf,
  deviceLabelOf,
  distinct,
  groupBy,
  hasSeveralDevices,
  outcomeOf,
  summary,
  variantOf,
  worstFirst,
  worstOf,
} from "./summary.js";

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
  const worst = worstOf(tests);
  const { standing, reason, particulars, follows, remark, blame, evidence, rules } = causeOf(worst);
  const { headline, picture, cause } = outcomeOf(worst);
  const [cure] = summary.cures[buildOf(worst).cure];
  const curedWith = distinct(tests, compilerOf).length > 1 ? `, with ${compilerOf(worst)}` : "";
  const isInFull = standing === "unexpected";
  const all = h("a", { href: linkToAll(tests, { ...filter, finding: String(cause) }) }, counted(tests.length, "test"));
  const account = [
    h("p.reason", {}, prose(reason)),
    standing !== "known" && picture !== reason && picture &&
    h("p", {}, h("code", {}, headline.split(" ").pop()), ` ${picture}.`),
    standing !== "known" && particulars && h("p", {}, prose(particulars)),
    follows && h("p", {}, h("span.quiet", {}, "It follows "), `${follows}.`),
    remark && h("p", {}, h("span.quiet", {}, "Why it is unexpected: "), remark),
    isInFull && blame && h("p", {}, h("strong", {}, `Blame: ${blame}`), evidence && [" (", prose(evidence), ")"]),
    isInFull && cure && h("p", {}, h("strong", {}, `Cure${curedWith}: `), prose(cure)),
    smallPrint(!isInFull && blame ? `blame: ${blame}` : "", casesOf(tests), compilersOf(tests), rules?.join(", ")),
  ];
  return h("li.cause", {}, h("div", {}, account), h("div", {}, results(tests, devicesOf)), all);
}

const LUCKY = " `lucky`: the use is invalid, and the picture is right on that device all the same.";
/** @type {Record<string, [title: string, note: string]>} */
const CAUSE_SECTIONS = {
  unexpected: ["What went wrong", ""],
  known: [
    "Known faults",
    "Real faults that were found before. A baseline lists them, with the reasons given here, so they fail no run.",
  ],
  warning: [
    "Warnings",
    `Wrong on purpose, or perhaps meant.${
      summary.outcomes.some(({ headline }) => headline.endsWith("lucky")) ? LUCKY : ""
    }`,
  ],
  unjudged: ["Not judged", "These tests were skipped, or show nothing either way."],
};

/** @type {(standing: Standing, tests: Test[], filter: Filter, first: number) => Child} */
export function causes(standing, tests, filter, first) {
  const own = tests.filter((test) => causeOf(test).standing === standing);
  const groups = worstFirst(groupBy(own, causeOf).values());
  return groups.length > 0 &&
    section(standing, ...CAUSE_SECTIONS[standing], pagedList(groups, first, (alike) => causeRow(alike, filter)));
}

/** Flags are named only where a compiler is on two sides. @type {(side: Test[], all: Test[]) => string} */
function buildsOf(side, all) {
  const others = distinct(all.filter((test) => resultWords(test) !== resultWords(side[0])), compilerOf);
  const isFine = causeOf(side[0]).standing === "fine";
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
  const list = pagedList(rows, 8, ({ id, tests, count }) => {
    const where = smallPrint(isOfDrivers ? compilersOf(tests) : devicesOf(tests));
    const what = h(
      "div",
      {},
      h("p.mono", {}, casesOf(tests)),
      h("p", {}, prose(causeOf(worstOf(tests)).reason)),
      where,
    );
    const sides = results(tests, (side) => (isOfDrivers ? devicesOf(side) : buildsOf(side, tests)));
    const all = h("a", { href: linkToAll(tests, { disagreement: id }) }, counted(count, "test"));
    return h("li.cause", {}, what, h("div", {}, sides), all);
  });
  const note = isOfDrivers
    ? "The same test gives different results on different devices."
    : "The same source, frame and sampler give different results on one device.";
  return rows.length > 0 && section(kind, `Where ${kind} disagree`, note, list);
}
