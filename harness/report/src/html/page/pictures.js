// Expected, actual and difference, and the numbers of the pixel under the pointer.

import { badge } from "./badges.js";
import { choice, fill, h, headings, section, select } from "./elements.js";
import { addressOf, load } from "./files.js";

/** Each plane is stored as differences. @type {(path: string) => Promise<Values>} */
async function loadValues(path) {
  const values = /** @type {Values} */ (await load(path));
  for (const plane of Object.values(values.planes).flat()) {
    for (let at = 1; at < plane.length; at++) plane[at] += plane[at - 1];
  }
  return values;
}

/** @type {(values: Values, at: number) => [number, number]} */
const placeOf = ({ width, planes: { pixel: [pixels] } }, at) => [pixels[at] % width, Math.floor(pixels[at] / width)];

/**
 * The stored pixel nearest to a place, of those that `allows` lets through; -1 for none.
 * @type {(values: Values, x: number, y: number, allows?: (dx: number, dy: number) => boolean) => number}
 */
function nearest(values, x, y, allows = () => true) {
  let [best, least] = [-1, Infinity];
  values.planes.pixel[0].forEach((_, at) => {
    const [column, row] = placeOf(values, at);
    const distance = Math.hypot(column - x, row - y);
    if (distance < least && allows(column - x, row - y)) [best, least] = [at, distance];
  });
  return best;
}

/** @type {(values: Values, at: number, isHeld: boolean) => Child} */
function pixelReadout(values, at, isHeld) {
  const { actual, exact, below, above, codes, outside: [outside] } = values.planes;
  /** @type {(stored: number, places?: number) => string} */
  const text = (stored, places = 5) => (stored === values.nan ? "NaN" : (stored / values.scale).toFixed(places));
  const isJudged = outside[at] >= 0;
  /** @type {(name: string, channel: number) => HTMLElement} */
  const row = (name, channel) => {
    const isOutside = isJudged && outside[at] & (1 << channel);
    const centre = exact[channel][at];
    const permitted = `${text(centre - below[channel][at])} to ${text(centre + above[channel][at])}`;
    const cells = [text(actual[channel][at]), ...(isJudged ? [text(centre), permitted] : ["–", "–"])];
    const heading = h("th", { scope: "row" }, name, isOutside ? " ✗" : "");
    return h(isOutside ? "tr.outside" : "tr", {}, heading, cells.map((cell) => h("td", {}, cell)));
  };
  const judgement = outside[at] ? badge("unexpected", "outside") : badge("fine", "permitted");
  const named = ["Y", "Cb", "Cr"].map((name, index) => `${name} ${text(codes[index][at], 2)}`);
  return [
    h("p", {}, [
      h("strong", {}, `Pixel (${placeOf(values, at).join(", ")}) `),
      isJudged ? judgement : badge("unjudged", "not judged"),
      isHeld && h("span.quiet", {}, " held"),
    ]),
    codes[0][at] !== values.nan && h("p", {}, h("span.quiet", {}, "Filtered codes "), named.join(", ")),
    h("table", {}, h("thead", {}, headings("", "Actual", "Exact", "Permitted")), h("tbody", {}, [..."RGBA"].map(row))),
    outside.length < values.width * values.height &&
    h("p.quiet", {}, "This frame is large, so numbers are kept only on a grid and around the worst pixel."),
  ];
}

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(panel: HTMLElement) => void} */
const revealCursor = (panel) => panel.querySelector(".cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });

/**
 * Ties the pointer and the keys to the readout. Returns the button that goes back to the worst pixel.
 * @type {(panel: HTMLElement, readout: HTMLElement, values: Values) => HTMLElement}
 */
function inspect(panel, readout, values) {
  const { width, height, start } = values;
  let [current, isHeld] = [start, false];
  /** @type {(at: number, holds: boolean) => void} */
  const goTo = (at, holds) => {
    [current, isHeld] = [at < 0 ? current : at, holds];
    const [x, y] = placeOf(values, current);
    const box = { left: x / width, top: y / height, width: 1 / width, height: 1 / height };
    for (const { style } of select(panel, ".cursor")) {
      for (const [side, share] of Object.entries(box)) style.setProperty(side, `${100 * share}%`);
    }
    fill(readout, pixelReadout(values, current, isHeld));
  };
  for (const canvas of select(panel, ".canvas")) {
    /** @param {MouseEvent} event */
    const under = ({ clientX, clientY }) => {
      const box = canvas.getBoundingClientRect();
      const [x, y] = [(width * (clientX - box.left)) / box.width, (height * (clientY - box.top)) / box.height];
      return nearest(values, Math.floor(x), Math.floor(y));
    };
    canvas.append(h("div.cursor"));
    canvas.onpointermove = (event) => isHeld || under(event) === current || goTo(under(event), false);
    canvas.onclick = (event) => goTo(under(event), !isHeld || under(event) !== current);
  }
  panel.onkeydown = (event) => {
    if (event.key === "Escape") goTo(current, false);
    if (!Object.hasOwn(ARROWS, event.key) || event.altKey) return;
    event.preventDefault();
    const [right, down] = ARROWS[event.key];
    goTo(nearest(values, ...placeOf(values, current), (dx, dy) => dx * right + dy * down > 0), true);
    revealCursor(panel);
  };
  goTo(start, false);
  const onclick = () => {
    goTo(start, true);
    revealCursor(panel);
  };
  return h("button", { type: "button", id: "worst", onclick }, "Worst pixel");
}

/** @type {(images: Images) => Promise<HTMLElement>} */
export async function pictures(images) {
  /** @param {{target: HTMLElement}} event */
  const onscroll = ({ target }) =>
    select(panel, ".viewport").forEach((other) => other.scrollTo(target.scrollLeft, target.scrollTop));
  /** @type {(picture: [string, string]) => HTMLElement} */
  const figure = ([title, path]) => {
    /** @param {{target: HTMLImageElement}} event */
    const onload = ({ target }) =>
      canvas.style.setProperty("--aspect", `${target.naturalWidth / target.naturalHeight}`);
    const canvas = h("div.canvas", {}, h("img", { src: addressOf(path), alt: title, onload }));
    return h("figure", {}, h("figcaption", {}, title), h("div.viewport", { tabindex: 0, onscroll }, canvas));
  };
  const readout = h("div", { id: "readout", "aria-live": "polite" }, "No numbers were stored with these pictures.");
  const { expected, actual, diff, explained, located } = images;
  const titled = located
    ? {
      Screenshot: actual,
      "Right picture": expected !== diff && expected,
      Explanation: explained,
      "Where the video is": located,
      "Difference from the explanation": explained && diff,
    }
    : { Expected: expected, Actual: actual, Difference: diff };
  const figures = Object.entries(titled).flatMap(([title, path]) => (path ? [figure([title, path])] : []));
  const panel = h(`div.pictures.card.padded${located ? ".screenshot" : ""}`, {}, figures, !located && readout);
  const toWorst = images.values && await loadValues(images.values).then(
    (values) => inspect(panel, readout, values),
    (error) => void fill(readout, error.message),
  );
  const zoom = choice([1, 2, 4, 16, 64].map((by) => [String(by), by > 1 ? `${by}×` : "Fit"]), "Zoom", (by) => {
    panel.style.setProperty("--zoom", by);
    revealCursor(panel);
  });
  const key = located
    ? "Difference: black to grey fits, red to yellow does not fit or is covered, dark blue was not compared."
    : "Difference: black to grey is permitted, red to yellow is outside, dark blue is not judged.";
  const help = toWorst ? "Point at a pixel, or use the arrow keys. A click holds it, and another lets it go." : "";
  const tools = h("div.row", {}, h("label", {}, "Zoom ", zoom), toWorst, h("span.quiet", {}, key));
  return section("pictures", "Pictures", help, panel, tools);
}
