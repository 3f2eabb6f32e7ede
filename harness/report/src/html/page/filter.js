// Which tests a filter lets through.

import { devicesCalled, deviceWords, loosely } from "./address.js";
import { disagreeing, ofCompilers, ofDrivers } from "./disagreement.js";
import { allTests, buildOf, caseOf, columns, deviceOf, distinct, nameOf, outcomeOf, summary } from "./summary.js";
import { accounts } from "./written.js";

/** Every word that `status=` finds an outcome by. @type {(outcome: Outcome) => string[]} */
const statusWords = ({ status, baseline_outcome, cause }) => [summary.standings[cause], status, baseline_outcome];

/** The values that a reader can choose from. */
export const OFFERED = {
  status: ["unexpected", "flake", "improved", "known", "known-flake", ...[...summary.statuses].reverse()]
    .filter((word) => summary.outcomes.some((outcome) => statusWords(outcome).includes(word))),
  compiler: distinct(summary.builds, ({ compiler }) => compiler).filter(Boolean).sort(),
  device: summary.devices.map(({ label }) => label),
  disagreement: Object.entries({ drivers: ofDrivers, compilers: ofCompilers }).flatMap(([kind, all]) =>
    all.length ? kind : []
  ),
};

/** Only at the start of a word, so that `red` does not find `rendered`. @type {(text: string, typed: string) => boolean} */
function mentions(text, typed) {
  const plain = loosely(text);
  for (let at = plain.indexOf(typed); at >= 0; at = plain.indexOf(typed, at + 1)) {
    if (!/^[a-z]{2}$/.test(plain.charAt(at - 1) + typed.charAt(0))) return true;
  }
  return false;
}

/** @type {(outcome: Outcome) => string} */
const labelOf = ({ headline, baseline_outcome }) => `${headline} ${baseline_outcome.replace(/^expected/, "")}`;

/**
 * The name of a compiler, a device or a result means just that. Evidence and advice name those of other tests too.
 * @type {(word: string) => (test: Test) => boolean}
 */
function hasWord(word) {
  if (OFFERED.compiler.includes(word)) return CHECKS.compiler(word);
  if (OFFERED.device.map(loosely).includes(word)) return CHECKS.device(word);
  const isLabelled = summary.outcomes.map((outcome) => loosely(labelOf(outcome)).split(/[ ,]/).includes(word));
  if (isLabelled.includes(true) && OFFERED.status.includes(word)) return (test) => isLabelled[columns.outcome[test]];
  const inOutcome = summary.outcomes.map((outcome) => {
    const account = Array.from(accounts.get(outcome.cause)?.children ?? [], (part) => part.textContent);
    return mentions([labelOf(outcome), outcome.picture, outcome.words, ...account].join(" "), word);
  });
  const inDevice = summary.devices.map((device) => mentions(deviceWords(device), word));
  const inTexts = summary.texts.map((texts) => mentions(texts.flat().join(" "), word));
  return (test) =>
    inOutcome[columns.outcome[test]] || inDevice[columns.device[test]] || inTexts[buildOf(test).texts] ||
    mentions(nameOf(test), word);
}

/** For each key, the check that its value stands for. @type {Record<string, (value: string) => (test: Test) => boolean>} */
const CHECKS = {
  q: (text) => {
    const checks = loosely(text).split(/\s+/).map(hasWord);
    return (test) => checks.every((check) => check(test));
  },
  status: (word) => {
    const fits = summary.outcomes.map((outcome) => statusWords(outcome).includes(loosely(word)));
    return (test) => fits[columns.outcome[test]];
  },
  compiler: (name) => {
    const fits = summary.builds.map(({ compiler }) => loosely(compiler) === loosely(name));
    return (test) => fits[columns.build[test]];
  },
  device: (name) => {
    const devices = devicesCalled(name);
    return (test) => devices.includes(deviceOf(test));
  },
  case: (name) => (test) => loosely(caseOf(test)) === loosely(name),
  finding: (number) => (test) => outcomeOf(test).cause === Number(number),
  disagreement: (name) => {
    const tests = disagreeing(name);
    return (test) => tests.has(test);
  },
};

/** @type {(filter: Filter) => [string, string][]} */
export const conditionsOf = (filter) => Object.entries(filter).filter(([, value]) => value);

/** An unknown key is passed over here, and `misfits` tells of it. @type {(filter: Filter) => Test[]} */
export const testsMatching = (filter) =>
  conditionsOf(filter).filter(([key]) => Object.hasOwn(CHECKS, key))
    .reduce((tests, [key, value]) => tests.filter(CHECKS[key](value)), allTests);

/** A sentence for each condition that no test at all can meet. @type {(filter: Filter) => string[]} */
export const misfits = (filter) =>
  conditionsOf(filter).flatMap(([key, value]) => {
    if (!Object.hasOwn(CHECKS, key)) {
      return `\`${key}\` is no filter. There are: test, ${Object.keys(CHECKS).join(", ")}.`;
    }
    if (key === "q" || allTests.some(CHECKS[key](value))) return [];
    const offered = new Map(Object.entries(OFFERED)).get(key);
    return `No test has the ${key} \`${value}\`.${offered ? ` This run has: ${offered.join(", ")}.` : ""}`;
  });
