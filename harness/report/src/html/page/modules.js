// A test's SPIR-V, beside another module of the same source.

import { resultWords } from "./badges.js";
import { choice, fill, h, section } from "./elements.js";
import { addressOf, loadBuild } from "./files.js";
import { listing, revealMarks } from "./listing.js";
import { buildOf, deviceOf, standingOf, variantOf } from "./summary.js";

/** @typedef {Pick<BuildRecord, "spirv" | "disassembly" | "findings">} SpirvModule */
/** @typedef {{label: string, load: () => Promise<SpirvModule | null>}} Rival */

/** @type {(module: SpirvModule | null) => Child} */
function moduleListing(module) {
  if (!module?.spirv) return h("p.quiet", {}, "There is no module.");
  if (!module.disassembly) return h("p.quiet", {}, "The module is not in the results folder.");
  const findings = module.findings ?? [];
  return [
    listing(module.disassembly, findings.map(({ index, rule, explanation }) => [index, `${rule}: ${explanation}`])),
    h("a.mono", { href: addressOf(module.spirv) }, module.spirv),
  ];
}

/** Those that pass, then the sound one that the run saved, then the rest. @type {(test: Test, build: BuildRecord, siblings: Test[]) => Rival[]} */
function rivalsOf(test, { sound, sound_disassembly }, siblings) {
  const others = siblings.filter((other) => deviceOf(other) === deviceOf(test) && buildOf(other).record !== null);
  /** @type {(passes: boolean) => Rival[]} */
  const tested = (passes) =>
    others.filter((other) => (standingOf(other) === "fine") === passes)
      .map((other) => ({ label: `${variantOf(other)}: ${resultWords(other)}`, load: () => loadBuild(other) }));
  const load = () => Promise.resolve({ spirv: sound?.spirv, disassembly: sound_disassembly });
  return [...tested(true), ...(sound ? [{ label: `${sound.label}: breaks no rule`, load }] : []), ...tested(false)];
}

/** Nothing for a build that made no module. @type {(test: Test, build: BuildRecord, siblings: Test[]) => Promise<Child>} */
export async function modules(test, build, siblings) {
  if (!build.spirv) return null;
  const rivals = rivalsOf(test, build, siblings);
  const own = h("div", {}, h("h3", {}, `${variantOf(test)}: ${resultWords(test)}`), moduleListing(build));
  if (!rivals.length) return section("spirv", "SPIR-V", "", own);
  const beside = h("div", { id: "beside" });
  /** @param {string} index */
  const show = async (index) =>
    revealMarks(fill(beside, await rivals[Number(index)].load().then(moduleListing, (error) => error.message)));
  await show("0");
  const menu = choice(rivals.map(({ label }, index) => [String(index), label]), "Module to compare with", show);
  return section("spirv", "SPIR-V", "", h("div.sides", {}, own, h("div", {}, h("h3", {}, menu), beside)));
}
