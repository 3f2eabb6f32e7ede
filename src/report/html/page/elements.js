// The pieces that every view is made of. Text only ever enters the page as a text node or an attribute's value.

/** @typedef {Node | string | false | null | undefined | Child[]} Child */

/** `tag` may end in `.class`es. @type {(tag: string, attributes?: object, ...children: Child[]) => HTMLElement} */
function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else element.setAttribute(key, value);
  }
  return fill(element, children);
}

/** @type {(element: HTMLElement, ...children: Child[]) => HTMLElement} */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** Sets `quoted` words as code. @type {(text?: string) => Child} */
const prose = text => text && text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));

const digits = new Intl.NumberFormat("en");
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${digits.format(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(filter: object) => string} */
const linkTo = filter => `#${new URLSearchParams(Object.entries(filter).filter(([, value]) => value))}`;
/** @type {(test: number) => string} */
const linkToTest = test => linkTo({test: nameOf(test), device: summary.devices.length > 1 && deviceOf(test)});

const SIGNS = {pass: "✓", built: "○", warn: "!", skip: "–", fail: "✗", timeout: "✗", crash: "✗", error: "✗"};

/** @type {(status: string, text: string) => HTMLElement} */
const badge = (status, text) =>
  h(`span.badge.${status}`, {}, h("span", {"aria-hidden": true}, `${SIGNS[status]} `), text);

/** @type {(test: number, suffix?: string) => Child} */
function verdictOf(test, suffix = "") {
  const {status, headline} = causeOf(test);
  const {baseline_outcome} = outcomeOf(test);
  return [badge(status, headline + suffix), baseline_outcome && h("span.tag", {}, baseline_outcome)];
}

/** @type {(...titles: Child[]) => HTMLElement} */
const headings = (...titles) => h("tr", {}, titles.map(title => h("th", {scope: "col"}, title)));

/** @type {(id: string, title: string, note: string, ...children: Child[]) => HTMLElement} */
const section = (id, title, note, ...children) =>
  h("section", {id}, h("h2", {}, title, " ", h("span.quiet", {}, note)), children);

/**
 * Only `first` rows exist until the reader asks for more.
 * @type {<T>(head: Child, items: T[], first: number, row: (item: T) => HTMLElement) => Child}
 */
function pagedTable(head, items, first, row) {
  const body = h("tbody");
  const show = count => {
    const rows = items.slice(body.rows.length, body.rows.length + count).map(row);
    body.append(...rows);
    more.textContent = `Show more (${digits.format(items.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === items.length;
    return rows;
  };
  const more = h("button", {type: "button", onclick: () => show(200)[0].querySelector("a").focus()});
  show(first);
  return [h("div.card", {}, h("table", {}, h("thead", {}, head), body)), more];
}

/** The worst first. @type {(tests: number[], first: number) => Child} */
function testTable(tests, first) {
  const several = summary.devices.length > 1;
  const sorted = [...groupBy(tests, weightOf)].sort(([a], [b]) => b - a).flatMap(([, alike]) => alike);
  return pagedTable(headings("Result", "Test", ...(several ? ["Device"] : [])), sorted, first, test =>
    h("tr", {},
      h("td.tight", {}, verdictOf(test)),
      h("td", {}, h("a.mono", {href: linkToTest(test)}, nameOf(test))),
      several && h("td", {}, deviceOf(test))));
}
