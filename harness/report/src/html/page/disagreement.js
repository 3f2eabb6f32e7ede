// Finds the tests on which drivers, or compilers, do not behave alike.

import {
  allTests,
  caseOf,
  causeOf,
  columns,
  compilerOf,
  deviceLabelOf,
  distinct,
  groupBy,
  outcomeOf,
  standingOf,
  summary,
  worstFirst,
} from "./summary.js";

/** @typedef {{id: string, tests: Test[]}} Disagreement With the tests of every side. */

/** @type {(test: Test) => string | null} */
const behaviourOf = (test) => outcomeOf(test).behaviour;

/**
 * Compares the tests that share a `setting`. Comparisons in which the same sides go wrong in the same way are one.
 * @type {(kind: string, setting: (test: Test) => number, sideOf: (test: Test) => string) => Disagreement[]}
 */
function disagreements(kind, setting, sideOf) {
  /** @param {Test[]} tests */
  const differ = (tests) => distinct(tests, behaviourOf).length > 1 && distinct(tests, sideOf).length > 1;
  /** @param {Test[]} tests */
  const pattern = (tests) => {
    const odd = tests.filter((test) => standingOf(test) !== "fine");
    return distinct(odd, (test) => `${causeOf(test)} ${outcomeOf(test).headline} ${sideOf(test)}`).sort().join();
  };
  const cases = [...groupBy(allTests.filter(behaviourOf), caseOf).values()];
  const varied = cases.filter(differ).flatMap((tests) => [...groupBy(tests, setting).values()].filter(differ));
  const alike = Array.from(groupBy(varied, pattern).values(), (comparisons) => comparisons.flat());
  return worstFirst(alike).map((tests, at) => ({ id: `${kind}-${at + 1}`, tests }));
}

const tails = summary.tails.length;
export const ofDrivers = disagreements(
  "drivers",
  (test) => columns.build[test] * tails + columns.tail[test],
  deviceLabelOf,
);
export const ofCompilers = disagreements(
  "compilers",
  (test) => columns.device[test] * tails + columns.tail[test],
  compilerOf,
);

/** `name` is `drivers`, `compilers` or one disagreement's id. @type {(name: string) => Set<Test>} */
export function disagreeing(name) {
  const named = [...ofDrivers, ...ofCompilers].filter(({ id }) => id === name || id.startsWith(`${name}-`));
  return new Set(named.flatMap(({ tests }) => tests));
}
