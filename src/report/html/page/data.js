// The summary in the page, and the files of details beside it. A test is its index in the summary's columns.

/**
 * @typedef {{status: string, headline: string, fault: ?string, blame: ?string, rules: string[], about: string}} Cause
 * @typedef {{cause: number, baseline_outcome: ?string, unexpected: boolean}} TestState
 * @typedef {{prefix: string, compiler: string, record: ?number}} Build
 * @typedef {{q?: string, status?: string, finding?: string, case?: string, compiler?: string, device?: string}} Filter
 */

const summary = JSON.parse(document.getElementById("summary").textContent);
const {columns} = summary;
const allTests = Array.from(columns.build.keys());

/** @type {(test: number) => Build} */
const buildOf = test => summary.builds[columns.build[test]];
/** @type {(test: number) => TestState} */
const outcomeOf = test => summary.outcomes[columns.outcome[test]];
/** @type {(test: number) => Cause} */
const causeOf = test => summary.causes[outcomeOf(test).cause];
/** @type {(test: number) => string} */
const deviceOf = test => summary.devices[columns.device[test]];
/** @type {(test: number) => string} */
const nameOf = test => buildOf(test).prefix + summary.tails[columns.tail[test]];

const cases = summary.builds.map(({prefix}) => prefix.replace(/\/[^/]*$/, ""));
/** @type {(test: number) => string} */
const caseOf = test => cases[columns.build[test]];

const weights = summary.outcomes.map(({cause, unexpected}) => {
  const {status, fault} = summary.causes[cause];
  return 100 * unexpected + 2 * summary.statuses.indexOf(status) + Boolean(fault);
});
/** How much it matters. @type {(test: number) => number} */
const weightOf = test => weights[columns.outcome[test]];
/** @type {(tests: number[]) => number} */
const worstOf = tests => tests.reduce((worst, test) => (weightOf(test) > weightOf(worst) ? test : worst));

/** @type {<K>(tests: number[], keyOf: (test: number) => K) => Map<K, number[]>} */
function groupBy(tests, keyOf) {
  const groups = new Map();
  for (const test of tests) {
    const key = keyOf(test);
    if (groups.has(key)) groups.get(key).push(test);
    else groups.set(key, [test]);
  }
  return groups;
}

const outcomeWords = summary.outcomes.map(({cause, baseline_outcome}) => {
  const {headline, blame, rules, about} = summary.causes[cause];
  return [headline, blame, ...rules, about, baseline_outcome].join(" ");
});

/** @type {(filter: Filter) => number[]} */
function testsMatching(filter) {
  const words = (filter.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = test => {
    const text = `${nameOf(test)} ${outcomeWords[columns.outcome[test]]}`.toLowerCase();
    return words.every(word => text.includes(word));
  };
  const hasStatus = test =>
    filter.status === "unexpected" ? outcomeOf(test).unexpected : causeOf(test).status === filter.status;
  const checks = [
    filter.status && hasStatus,
    filter.finding && (test => columns.outcome[test] === Number(filter.finding)),
    filter.case && (test => caseOf(test) === filter.case),
    filter.compiler && (test => buildOf(test).compiler === filter.compiler),
    filter.device && (test => deviceOf(test) === filter.device),
    words.length && hasWords,
  ];
  return checks.filter(Boolean).reduce((tests, check) => tests.filter(check), allTests);
}

/** A stored path as an address that stays in this folder. @type {(path: string) => string} */
const addressOf = path => `./${path.split("/").map(encodeURIComponent).join("/")}`;

/** Each file of details calls this. A page at file:// may run a script, but may not fetch. */
window.chromacheckData = packed => (document.currentScript.packed = packed);

/** @type {(path: string) => Promise<any>} */
async function load(path) {
  const script = Object.assign(document.createElement("script"), {src: addressOf(path)});
  await new Promise(done => document.head.append(Object.assign(script, {onload: done, onerror: done})));
  script.remove();
  if (!script.packed) throw new Error(`${path} cannot be read. This page needs the whole results folder around it.`);
  const bytes = Uint8Array.from(atob(script.packed), character => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @type {(kind: "tests" | "builds", index: number) => Promise<any>} */
async function loadDetails(kind, index) {
  const size = summary.per_file[kind];
  return (await load(`index.files/${kind}-${Math.floor(index / size)}.js`))[index % size];
}

/** @type {(test: number) => Promise<any>} */
const loadBuild = async test => (buildOf(test).record === null ? null : loadDetails("builds", buildOf(test).record));
