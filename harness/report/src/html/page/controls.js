// The search box and the other controls that change the filter.

import { devicesCalled, linkTo, loosely } from "./address.js";
import { choice, counted, fill, h } from "./elements.js";
import { conditionsOf, OFFERED } from "./filter.js";

/** The offered value that a typed one means, if there is just one. @type {(key: string, typed: string) => string} */
function meant(key, typed) {
  const devices = key === "device" && typed ? devicesCalled(typed) : [];
  return devices.length === 1 ? devices[0].label : typed;
}

/** @type {(key: keyof OFFERED, filter: Filter, change: (key: keyof Filter, value: string) => void) => Child} */
function menu(key, filter, change) {
  const typed = meant(key, filter[key] ?? "");
  const chosen = OFFERED[key].find((value) => loosely(value) === loosely(typed)) ?? typed;
  const values = [...new Set(["", ...OFFERED[key], chosen])];
  const isOfSides = key === "disagreement";
  /** @param {string} value */
  const title = (value) => (isOfSides ? (value ? `Disagreeing ${value}` : "Agreeing or not") : value || `Any ${key}`);
  const element = choice(values.map((it) => [it, title(it)]), key, (value) => change(key, value));
  return (values.length > (isOfSides ? 1 : 2) || Boolean(chosen)) &&
    Object.assign(element, { name: key, value: chosen });
}

/**
 * The controls stay while the rest is redrawn, so that they keep the focus. `update` renews what follows the filter.
 * @param {Filter} first
 * @param {(key: keyof Filter, value: string) => void} change
 */
export function controls(first, change) {
  const search = document.createElement("input");
  const placeholder = "Search names, descriptions, faults and messages  ( / )";
  Object.assign(search, { type: "search", ariaLabel: "Search", placeholder, value: first.q ?? "" });
  search.oninput = () => change("q", search.value);
  const menus = /** @type {const} */ (["status", "compiler", "device", "disagreement"]).map((key) =>
    menu(key, first, change)
  );
  const [tags, tally] = [h("span.row"), h("span.quiet", { id: "tally", role: "status" })];
  /** @type {(filter: Filter, shown: number) => void} */
  const update = (filter, shown) => {
    /** @type {(condition: [string, string]) => HTMLElement} */
    const tag = ([key, value]) => {
      const text = key === "finding" ? "one cause" : `${key}: ${value}`;
      return h(
        "a.tag",
        { href: linkTo({ ...filter, [key]: "" }), "aria-label": `Remove the filter ${text}` },
        `${text} ×`,
      );
    };
    fill(tags, conditionsOf(filter).map(tag));
    fill(tally, conditionsOf(filter).length > 0 && `${counted(shown, "test")} shown`);
  };
  return { element: h("div.row", { role: "search" }, search, menus, tags, tally), update };
}
