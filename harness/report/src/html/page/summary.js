// What the page knows of every test without loading anything.

/** @type {Summary} */
export const summary = JSON.parse(document.getElementById("summary")?.textContent ?? "");
export const { columns } = summary;
export const allTests = Array.from(columns.build.keys());
export const hasSeveralDevices = summary.devices.length > 1;

/** @type {(test: Test) => Build} */
export const buildOf = (test) => summary.builds[columns.build[test]];
/** @type {(test: Test) => Outcome} */
export const outcomeOf = (test) => summary.outcomes[columns.outcome[test]];
/** @type {(test: Test) => number} */
export const causeOf = (test) => outcomeOf(test).cause;
/** @type {(test: Test) => Standing} */
export const standingOf = (test) => summary.standings[causeOf(test)];
/** @type {(test: Test) => Device} */
export const deviceOf = (test) => summary.devices[columns.device[test]];
/** @type {(test: Test) => string} */
export const deviceLabelOf = (test) => deviceOf(test).label;
/** @type {(test: Test) => string} */
export const compilerOf = (test) => buildOf(test).compiler;
/** @type {(test: Test) => string} */
export const nameOf = (test) => buildOf(test).prefix + summary.tails[columns.tail[test]];

const caseOfBuild = summary.builds.map(({ prefix }) => prefix.replace(/\/[^/]*$/, ""));
/** @type {(test: Test) => string} */
export const caseOf = (test) => caseOfBuild[columns.build[test]];
/** The compiler with its flags. @type {(test: Test) => string} */
export const variantOf = (test) => buildOf(test).prefix.slice(caseOf(test).length + 1) || compilerOf(test);

/** From the least serious. @type {Standing[]} */
const STANDINGS = ["unjudged", "fine", "warning", "known", "unexpected"];
const weights = summary.outcomes.map(({ cause, status, picture }) =>
  100 * STANDINGS.indexOf(summary.standings[cause]) + 2 * summary.statuses.indexOf(status) + (picture ? 1 : 0)
);
/** How much it matters. @type {(test: Test) => number} */
export const weightOf = (test) => weights[columns.outcome[test]];
/** @type {(tests: Test[]) => Test} */
export const worstOf = (tests) => tests.reduce((worst, test) => (weightOf(test) > weightOf(worst) ? test : worst));

/** @type {<Item, Key>(items: Item[], keyOf: (item: Item) => Key) => Map<Key, Item[]>} */
export const groupBy = (items, keyOf) => {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
};

/** The group with the worst test first, and then the larger. @type {(groups: Iterable<Test[]>) => Test[][]} */
export const worstFirst = (groups) =>
  Array.from(groups, (tests) => ({ tests, weight: weightOf(worstOf(tests)) }))
    .sort((one, other) => other.weight - one.weight || other.tests.length - one.tests.length)
    .map(({ tests }) => tests);

/** @type {<Item, Key>(items: Item[], keyOf: (item: Item) => Key) => Key[]} */
export const distinct = (items, keyOf) => [...new Set(items.map(keyOf))];
