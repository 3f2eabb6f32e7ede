// The address after # says what is shown, so that every view has a link.

import { deviceOf, hasSeveralDevices, nameOf, summary } from "./summary.js";

/** A bare # would scroll the page before its place is noted. @type {(view: Filter & {test?: string}) => string} */
export function linkTo(view) {
  const given = Object.entries(view).filter(([, value]) => value);
  return `#${new URLSearchParams(given).toString().replaceAll("%2F", "/") || "all"}`;
}

/** @type {(test: Test) => string} */
export const linkToTest = (test) =>
  linkTo({ test: nameOf(test), device: hasSeveralDevices ? deviceOf(test).label : "" });

/** Straight to a lone test, or else to the list. @type {(tests: Test[], filter: Filter) => string} */
export const linkToAll = (tests, filter) => (tests.length === 1 ? linkToTest(tests[0]) : linkTo(filter));

/** @type {() => Filter & {test?: string}} */
export const currentView = () =>
  Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));

/** For comparing a name with one that was typed into an address, where + reads as a space. @param {string} name */
export const loosely = (name) => name.toLowerCase().replaceAll("+", " ").trim();

/** @type {(device: Device) => string} */
export const deviceWords = ({ name, label, driver }) => loosely(`${label} ${name} ${driver ?? ""}`);

/** The device with this name, or else all that have it as a part of theirs. @type {(typed: string) => Device[]} */
export function devicesCalled(typed) {
  const exact = summary.devices.filter(({ name, label }) => [name, label].map(loosely).includes(loosely(typed)));
  return exact.length ? exact : summary.devices.filter((device) => deviceWords(device).includes(loosely(typed)));
}
