// The pieces that every view is made of. Text only ever enters the page as a text node or an attribute's value.

/** `tag` may end in `.class`es. @type {(tag: string, attributes?: object, ...children: Child[]) => HTMLElement} */
export function h(tag, attributes = {}, ...children) {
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
export function fill(element, ...children) {
  /** @type {(child: Child) => void} */
  const append = (child) => (Array.isArray(child) ? child.forEach(append) : void (child && element.append(child)));
  element.replaceChildren();
  append(children);
  return element;
}

/** @type {(within: ParentNode, selector: string) => HTMLElement[]} */
export const select = (within, selector) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** Sets `quoted` words as code. @type {(text?: string | null) => Child} */
export const prose = (text) =>
  text && text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));

/** A test's or a case's name, which may wrap after each slash. @type {(name: string) => Child} */
export const wrappable = (name) => name.split("/").map((part, index) => [index > 0 && ["/", h("wbr")], part]);

export const digits = new Intl.NumberFormat("en");
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${digits.format(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The names, or their number if there are more than `most`. @type {(names: string[], noun: string, most: number) => string} */
export const listed = (names, noun, most) => (names.length > most ? counted(names.length, noun) : names.join(", "));

/** @type {(...titles: Child[]) => HTMLElement} */
export const headings = (...titles) => h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title)));

/** @type {(id: string, title: string, note: string, ...children: Child[]) => HTMLElement} */
export const section = (id, title, note, ...children) =>
  h("section", { id }, h("h2", { tabindex: -1 }, title), note && h("p.quiet", {}, prose(note)), children);

/** @type {(options: [value: string, text: string][], label: string, choose: (value: string) => void) => HTMLSelectElement} */
export function choice(options, label, choose) {
  const element = document.createElement("select");
  element.ariaLabel = label;
  element.oninput = () => choose(element.value);
  fill(element, options.map(([value, text]) => h("option", { value }, text)));
  return element;
}

/** `navigator.clipboard` is missing on a page that is served over plain http. @type {(text: string, what: string) => HTMLElement} */
export function copyButton(text, what) {
  const onclick = () => {
    document.oncopy = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    button.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    document.oncopy = null;
    setTimeout(() => (button.textContent = "Copy"), 2000);
  };
  const button = h("button.copy", { type: "button", "aria-label": `Copy ${what}`, onclick }, "Copy");
  return button;
}

const ROWS_ADDED = 200;

/**
 * Adds the rows of the `first` items to `list`, and returns the button that adds more.
 * @type {<Item>(list: HTMLElement, items: Item[], first: number, row: (item: Item) => HTMLElement) => HTMLElement}
 */
export const paged = (list, items, first, row) => {
  let shown = 0;
  /** @param {number} count */
  const show = (count) => {
    const rows = items.slice(shown, shown + count).map(row);
    list.append(...rows);
    shown += rows.length;
    more.textContent = `Show more (${digits.format(items.length - shown)} left)`;
    more.hidden = shown === items.length;
    return rows;
  };
  const more = h("button.more", { type: "button", onclick: () => select(show(ROWS_ADDED)[0], "a")[0].focus() });
  show(first);
  return more;
};

/** @type {<Item>(items: Item[], first: number, row: (item: Item) => HTMLElement) => Child} */
export const pagedList = (items, first, row) => {
  const list = h("ul.card");
  return [list, paged(list, items, first, row)];
};
