// Each device, with the totals of the tests that the filter lets through.

import { linkTo } from "./address.js";
import { badgeLike } from "./badges.js";
import { digits, h } from "./elements.js";
import { testsMatching } from "./filter.js";
import { deviceOf, groupBy, hasSeveralDevices, outcomeOf, standingOf, summary, worstOf } from "./summary.js";
import { deviceDescriptions } from "./written.js";

const TALLY_WORDS = ["unexpected", "pass", "built", "known", "warn", "skip"];

/** @type {(test: Test) => string} */
const tallyWordOf = (test) => {
  const standing = standingOf(test);
  return standing === "unexpected" || standing === "known" ? standing : outcomeOf(test).status;
};

/** A total is a link that sets the status and the device, so those two do not narrow it. @type {(filter: Filter) => Child} */
export function deviceTotals(filter) {
  const byDevice = groupBy(testsMatching({ ...filter, status: "", device: "" }), deviceOf);
  const rows = Array.from(deviceDescriptions, ([index, description]) => {
    const device = summary.devices[index];
    const tallies = groupBy(byDevice.get(device) ?? [], tallyWordOf);
    const chips = TALLY_WORDS.map((status) => {
      const tests = tallies.get(status);
      const href = linkTo({ ...filter, status, ...(hasSeveralDevices && { device: device.label }) });
      return tests && h("a", { href }, badgeLike(worstOf(tests), `${digits.format(tests.length)} ${status}`));
    });
    return h("li.device", {}, description.cloneNode(true), h("span.row", {}, chips));
  });
  return rows.length > 0 && h("ul.card", { id: "devices" }, rows);
}
