// One test: what happened and why, its pictures, its source and its SPIR-V.

import { devicesCalled, linkTo, linkToTest, loosely } from "./address.js";
import { resultBadge, testList } from "./badges.js";
import { copyButton, h, prose, section, wrappable } from "./elements.js";
import { addressOf, loadBuild, loadResult } from "./files.js";
import { listing } from "./listing.js";
import { modules } from "./modules.js";
import { pictures } from "./pictures.js";
import {
  allTests,
  caseOf,
  columns,
  deviceLabelOf,
  deviceOf,
  hasSeveralDevices,
  nameOf,
  outcomeOf,
  standingOf,
  summary,
  worstOf,
} from "./summary.js";

/** @type {(word: string) => string} */
const shellWord = (word) => (/^[\w./@=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @type {(result: TestResult) => Child} */
function reproCommand({ name, device }) {
  const command = `chromacheck repro . ${shellWord(name)}${
    hasSeveralDevices ? ` --device ${shellWord(device)}` : ""
  } --out repro`;
  return [h("kbd.mono", {}, command), " ", copyButton(command, "the command that makes a reproducer")];
}

/** @type {(test: Test, result: TestResult, build: BuildRecord | null) => Child} */
function facts(test, result, build) {
  const faults = [result.fault, result.second_fault].filter(Boolean).join("+");
  const rows = Object.entries({
    Case: build?.description,
    Chart: result.chart && Object.values(result.chart).join(", "),
    [standingOf(test) === "known" ? "Known fault" : "Expectation"]: result.remark,
    "Another attempt": result.flake,
    Diagnosis: faults && [h("strong", {}, faults), `: ${result.particulars ?? outcomeOf(test).picture}`],
    Follows: result.follows,
    "Also fits": result.also?.join(", "),
    Drawn: result.drawn === false && "No: this device builds pipelines and draws nothing.",
    What: prose(result.message),
    Picture: prose(result.account?.join("\n")),
    Colour: result.colour && `The shader ${result.colour}.`,
    Place: result.place && `It shows ${result.place}.`,
    Alpha: result.alpha && `Its alpha ${result.alpha}.`,
    Unseen: result.unseen && `This picture cannot show ${result.unseen.join(", ")}.`,
    Blame: result.blame && [h("strong", {}, result.blame), result.evidence && prose(`: ${result.evidence}`)],
    "Known finding": result.finding && prose(`${result.finding.summary}.`),
    Workaround: prose(result.finding?.workaround),
    // Advice is not tried, so it yields to the cures that were.
    Fix: build?.advice &&
      (summary.answer === "inspections"
        ? h("a", { href: linkTo({}) }, "See the findings, and the cures that were tried")
        : prose(build.advice.join("\n"))),
    Rules: result.rules?.filter((rule) => !result.message?.includes(rule)).join("\n"),
    Warnings: prose(result.warnings?.join("\n")),
    Validation: result.validation?.map(({ id, text }) => `${id}: ${text}`).join("\n"),
    Taken: result.images?.taken && h("a", { href: addressOf(result.images.taken) }, "The whole picture"),
    Log: result.log && h("pre", {}, result.log),
    "Worst error": result.max_error !== undefined && `${result.max_error} / 255`,
    Reproduce: build && result.blame && !result.ending?.startsWith("own-") && reproCommand(result),
  });
  const shown = rows.filter(([, value]) => value).map(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]);
  return shown.length > 0 && h("dl.card.padded", { id: "facts" }, shown);
}

/** @type {(build: BuildRecord) => HTMLElement} */
function source({ file, source, includes = {}, findings = [], commands, log }) {
  /** @type {(path: string) => string | undefined} */
  const baseName = (path) => path.split(/[\\/]/).pop();
  /** @type {(name: string) => [number, string][]} */
  const notesIn = (name) =>
    findings.flatMap(({ location, explanation }) =>
      location && baseName(location.file) === baseName(name) ? [[location.line - 1, explanation]] : []
    );
  /** @type {(title: string, text: string | undefined, shown?: HTMLElement) => Child} */
  const block = (title, text, shown = h("pre.card.padded", {}, text)) =>
    text && [h("h3", {}, title, " ", copyButton(text, title)), shown];
  const own = block(file, source, listing(source, notesIn(file))) || h("p.quiet", {}, "The case gives ready SPIR-V.");
  const included = Object.entries(includes).map(([name, text]) => block(name, text, listing(text, notesIn(name))));
  const compiling = [block("Command", commands.join("\n")), block("Compiler's log", log)];
  return section("source", "Source", "", h("div.sides", {}, h("div", {}, own, included), h("div", {}, compiling)));
}

/** The test on each device. @type {(name: string) => Test[]} */
function testsCalled(name) {
  const typed = loosely(name);
  const alike = allTests.filter((test) => loosely(nameOf(test)) === typed);
  const exact = alike.filter((test) => nameOf(test) === name);
  return exact.length ? exact : alike;
}

/** The same case and state under every compiler and device. @type {(test: Test) => Test[]} */
const siblingsOf = (test) =>
  allTests.filter((other) =>
    other !== test && columns.tail[other] === columns.tail[test] && caseOf(other) === caseOf(test)
  );

/** The test's result on each device, with the one that is shown marked. @type {(shown: Test, all: Test[]) => Child} */
const deviceTabs = (shown, all) =>
  all.map((test) => {
    const link = { href: linkToTest(test), "aria-current": test === shown };
    return h("a.tab", link, deviceLabelOf(test), " ", resultBadge(test));
  });

/** @type {(name: string, device: string | undefined, devices: string[]) => Child} */
function notFound(name, device, devices) {
  const advice = devices.length
    ? `It has none on \`${device}\`, only on ${devices.join(", ")}.`
    : h("a", { href: linkTo({ q: name }) }, "Search for it");
  return [
    h(
      "h1",
      { tabindex: -1, role: "alert" },
      devices.length ? `${name} has no such result` : `There is no test called ${name}`,
    ),
    h("p", {}, typeof advice === "string" ? prose(advice) : advice),
  ];
}

/** Of several devices that fit, it shows the worst result. @type {(name: string, device?: string) => Promise<Child>} */
export async function testView(name, device) {
  const named = testsCalled(name);
  const fitting = named.filter((test) => !device || devicesCalled(device).includes(deviceOf(test)));
  if (!fitting.length) return notFound(name, device, named.map(deviceLabelOf));
  const test = worstOf(fitting);
  const [result, build] = await Promise.all([loadResult(test), loadBuild(test)]);
  const siblings = siblingsOf(test);
  const setting = [result.compiler, result.stage && `${result.stage} stage`, result.device].filter(Boolean);
  const trail = [
    h("a", { href: linkTo({}) }, "All tests"),
    "›",
    h("a", { href: linkTo({ case: caseOf(test) }) }, caseOf(test)),
  ];
  return [
    h("nav.row", { "aria-label": "Above this test" }, trail),
    h("h1.name", { tabindex: -1 }, wrappable(result.name)),
    h("div.row", { id: "setting" }, [
      named.length > 1 ? deviceTabs(test, named) : resultBadge(test),
      h("span.quiet", {}, setting.join(" · ")),
    ]),
    fitting.length > 1 &&
    h("p", { role: "status" }, `This is the worst of its ${fitting.length} results, on ${deviceLabelOf(test)}.`),
    result.images && (await pictures(result.images)),
    facts(test, result, build),
    build && [source(build), await modules(test, build, siblings)],
    siblings.length > 0 && section("siblings", "The same test elsewhere", "", testList(siblings, 20)),
  ];
}
