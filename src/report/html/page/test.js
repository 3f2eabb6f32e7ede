// One test: what happened and why, its pictures, its source and its SPIR-V.

const MOST_LINES = 5000;

/** `notes` has what to say under each marked line, counted from 0. @type {(text: string, notes?: [number, string][]) => HTMLElement} */
function listing(text, notes = []) {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const from = lines.length > MOST_LINES ? Math.max(0, (notes[0]?.[0] ?? 0) - MOST_LINES / 2) : 0;
  const line = (text, index) => {
    const own = [...new Set(notes.filter(([at]) => at === from + index).map(([, note]) => note))];
    return h(own.length ? "mark" : "span", {}, text, "\n", own.map(note => h("em", {}, prose(note))));
  };
  return h("pre.listing.card", {tabindex: 0, style: `counter-reset: line ${from}`},
    lines.length > MOST_LINES && h("em", {}, `Only ${MOST_LINES} of ${lines.length} lines are shown.`),
    lines.slice(from, from + MOST_LINES).map(line));
}

/** Scrolls each listing to its first mark, or else to its first sample. @type {(within: HTMLElement) => void} */
function revealMarks(within) {
  for (const lines of within.querySelectorAll(".listing")) {
    const line = lines.querySelector("mark") ?? [...lines.children].find(it => it.textContent.includes("= OpImage"));
    if (line) lines.scrollTop = line.offsetTop - lines.clientHeight / 2;
  }
}

/** @type {(word: string) => string} */
const shellWord = word => (/^[\w./@=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @type {(test: number, result: any, build: any) => HTMLElement} */
function facts(test, result, build) {
  const device = summary.devices.length > 1 ? ` --device ${shellWord(result.device)}` : "";
  const rows = Object.entries({
    Case: build?.description,
    Standing: result.remark,
    "Another attempt": result.flake,
    Diagnosis: result.fault && [h("strong", {}, [result.fault, result.second_fault].filter(Boolean).join("+")), `: ${result.particulars ?? causeOf(test).about}`],
    "Also fits": result.also?.join(", "),
    Drawn: result.drawn === false && "No: this device builds pipelines and draws nothing.",
    What: prose(result.message),
    Colour: result.colour && `The shader ${result.colour}.`,
    Unseen: result.unseen && `This picture cannot show ${result.unseen.join(", ")}.`,
    Blame: result.blame && [h("strong", {}, result.blame), result.evidence && prose(`: ${result.evidence}`)],
    Cure: prose(build?.advice?.join("\n")),
    Rules: result.rules?.filter(rule => !result.message?.includes(rule)).join("\n"),
    Warnings: result.warnings?.join("\n"),
    Validation: result.validation?.map(({id, text}) => `${id}: ${text}`).join("\n"),
    "Worst error": result.max_error !== undefined && `${result.max_error} / 255`,
    Reproduce: result.blame && result.ending !== "own-arithmetic" && h("kbd.mono", {}, `chromacheck repro . ${shellWord(result.name)}${device} --out repro`),
  });
  const shown = rows.filter(([, value]) => value).map(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]);
  return shown.length > 0 && h("dl.card.padded", {id: "facts"}, shown);
}

/** @type {(build: any) => HTMLElement} */
function source(build) {
  const isHere = ({location}) => location?.file.split(/[\\/]/).pop() === build.file.split(/[\\/]/).pop();
  const notes = (build.findings ?? []).filter(isHere).map(({location, explanation}) => [location.line - 1, explanation]);
  const block = (title, text) => text && [h("h3", {}, title), h("pre.card.padded", {}, text)];
  return section("source", "Source", build.file,
    h("div.sides", {},
      build.source ? listing(build.source, notes) : h("p.quiet", {}, "The case gives ready SPIR-V."),
      h("div", {}, block("Command", build.commands.join("\n")), block("Compiler's log", build.log))));
}

/** @type {(build: any) => Child} */
function moduleListing(build) {
  if (!build?.disassembly) return h("p.quiet", {}, build?.spirv ? "The module is not in the results folder." : "There is no module.");
  const notes = (build.findings ?? []).map(({index, rule, explanation}) => [index, `${rule}: ${explanation}`]);
  return [listing(build.disassembly, notes), h("a.mono", {href: addressOf(build.spirv)}, build.spirv)];
}

/** The same case and state under every compiler and device. @type {(test: number) => number[]} */
const siblingsOf = test =>
  allTests.filter(other => other !== test && columns.tail[other] === columns.tail[test] && caseOf(other) === caseOf(test));

/** The module beside that of a sibling, a passing one if there is any. @type {(test: number, build: any) => Promise<HTMLElement>} */
async function modules(test, build) {
  const label = other => buildOf(other).prefix.slice(caseOf(other).length + 1);
  const rank = other => Number(causeOf(other).status !== "pass");
  const others = siblingsOf(test).filter(other => deviceOf(other) === deviceOf(test) && buildOf(other).record !== null);
  others.sort((a, b) => rank(a) - rank(b));
  const beside = h("div", {id: "beside"});
  const show = async other => revealMarks(fill(beside, await loadBuild(other).then(moduleListing, error => error.message)));
  const options = others.map(other => h("option", {value: other}, `${label(other)}: ${causeOf(other).headline}`));
  const choice = h("select", {"aria-label": "Module to compare with", oninput: ({target}) => show(Number(target.value))}, options);
  if (others.length) await show(others[0]);
  const note = others.some(other => !rank(other)) ? "" : "no other compiler passes this test in this run";
  return section("spirv", "SPIR-V", note,
    h("div.sides", {},
      h("div", {}, h("h3", {}, `${label(test)}: ${causeOf(test).headline}`), moduleListing(build)),
      others.length > 0 && h("div", {}, h("h3", {}, choice), beside)));
}

/** @type {(name: string, device?: string) => Promise<Child>} */
async function testView(name, device) {
  const test = allTests.find(test => nameOf(test) === name && (!device || deviceOf(test) === device));
  if (test === undefined) throw new Error(`These results have no test called ${name}.`);
  const [result, build] = await Promise.all([loadDetails("tests", test), loadBuild(test)]);
  const siblings = siblingsOf(test);
  const setting = [result.compiler, result.stage && `${result.stage} stage`, deviceOf(test)].filter(Boolean);
  return [
    h("nav.row", {}, h("a", {href: "#"}, "All tests"), "›", h("a", {href: linkTo({case: caseOf(test)})}, caseOf(test))),
    h("h1.name", {tabindex: -1}, name),
    h("div.row", {}, verdictOf(test), h("span.quiet", {}, setting.join(" · "))),
    result.images && (await pictures(result.images)),
    facts(test, result, build),
    build && [source(build), await modules(test, build)],
    siblings.length > 0 && section("siblings", "The same test elsewhere", "", testTable(siblings, 20)),
  ];
}
