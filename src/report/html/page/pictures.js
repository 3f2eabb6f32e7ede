// Expected, actual and difference, and the numbers of the pixel under the pointer.

/** @typedef {{width: number, height: number, start: number, scale: number, nan: number, planes: object}} Values */

/** Each plane is stored as differences. @type {(path: string) => Promise<Values>} */
async function loadValues(path) {
  const values = await load(path);
  for (const plane of Object.values(values.planes).flat()) {
    for (let at = 1; at < plane.length; at++) plane[at] += plane[at - 1];
  }
  return values;
}

/** @type {(values: Values, at: number) => [number, number]} */
const placeOf = ({width, planes: {pixel: [pixels]}}, at) => [pixels[at] % width, Math.floor(pixels[at] / width)];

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

/** @type {(values: Values, at: number) => Child} */
function pixelReadout(values, at) {
  const {actual, exact, below, above, codes, outside: [outside]} = values.planes;
  const text = (stored, places = 5) => (stored === values.nan ? "NaN" : (stored / values.scale).toFixed(places));
  const isJudged = outside[at] >= 0;
  const row = (name, channel) => {
    const isOutside = isJudged && outside[at] & (1 << channel);
    const centre = exact[channel][at];
    const permitted = `${text(centre - below[channel][at])} to ${text(centre + above[channel][at])}`;
    return h(isOutside ? "tr.outside" : "tr", {},
      h("th", {scope: "row"}, name, isOutside ? " ✗" : ""),
      [text(actual[channel][at]), ...(isJudged ? [text(centre), permitted] : ["–", "–"])].map(cell => h("td", {}, cell)));
  };
  const verdict = !isJudged ? ["skip", "not judged"] : outside[at] ? ["fail", "outside"] : ["pass", "permitted"];
  const named = ["Y", "Cb", "Cr"].map((name, index) => `${name} ${text(codes[index][at], 2)}`);
  return [
    h("p", {}, h("strong", {}, `Pixel (${placeOf(values, at).join(", ")}) `), badge(...verdict)),
    codes[0][at] !== values.nan && h("p", {}, h("span.quiet", {}, "Filtered codes "), named.join(", ")),
    h("table", {}, h("thead", {}, headings("", "Actual", "Exact", "Permitted")), h("tbody", {}, [..."RGBA"].map(row))),
    outside.length < values.width * values.height &&
      h("p.quiet", {}, "This frame is large, so numbers are kept only on a grid and around the worst pixel."),
  ];
}

const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

/** Ties the pointer and the arrow keys to the readout. @type {(panel: HTMLElement, values: Values) => void} */
function inspect(panel, values) {
  const {width, height} = values;
  let current;
  const select = at => {
    if (at < 0 || at === current) return;
    current = at;
    const [x, y] = placeOf(values, at);
    const box = {left: x / width, top: y / height, width: 1 / width, height: 1 / height};
    for (const cursor of panel.querySelectorAll(".cursor")) {
      for (const [side, share] of Object.entries(box)) cursor.style[side] = `${100 * share}%`;
    }
    fill(panel.querySelector("#readout"), pixelReadout(values, at));
  };
  for (const canvas of panel.querySelectorAll(".canvas")) {
    canvas.append(h("div.cursor"));
    canvas.onpointermove = canvas.onpointerdown = ({clientX, clientY}) => {
      const box = canvas.getBoundingClientRect();
      const [x, y] = [(width * (clientX - box.left)) / box.width, (height * (clientY - box.top)) / box.height];
      select(nearest(values, Math.floor(x), Math.floor(y)));
    };
    canvas.parentElement.onkeydown = event => {
      if (!ARROWS[event.key] || event.altKey) return;
      event.preventDefault();
      const [right, down] = ARROWS[event.key];
      select(nearest(values, ...placeOf(values, current), (dx, dy) => dx * right + dy * down > 0));
      canvas.lastChild.scrollIntoView({block: "nearest", inline: "nearest"});
    };
  }
  select(values.start);
}

/** @type {(images: {expected: string, actual: string, diff: string, values?: string}) => Promise<HTMLElement>} */
async function pictures(images) {
  const onscroll = ({target}) =>
    panel.querySelectorAll(".viewport").forEach(other => other.scrollTo(target.scrollLeft, target.scrollTop));
  const figure = ([title, path]) =>
    h("figure", {},
      h("figcaption", {}, title),
      h("div.viewport", {tabindex: 0, onscroll}, h("div.canvas", {}, h("img", {src: addressOf(path), alt: title}))));
  const readout = h("div", {id: "readout", "aria-live": "polite"}, "No numbers were stored with these pictures.");
  const figures = Object.entries({Expected: images.expected, Actual: images.actual, Difference: images.diff});
  const panel = h("div.pictures.card.padded", {}, figures.map(figure), readout);
  if (images.values) {
    await loadValues(images.values).then(values => inspect(panel, values), error => fill(readout, error.message));
  }
  const oninput = ({target}) => {
    panel.style.setProperty("--zoom", target.value);
    panel.querySelector(".cursor")?.scrollIntoView({block: "nearest", inline: "center"});
  };
  const zoom = h("select", {oninput}, [1, 2, 4, 16, 64].map(value => h("option", {value}, value > 1 ? `${value}×` : "Fit")));
  const key = "Difference: black to grey is permitted, red to yellow is outside, dark blue is not judged.";
  return section("pictures", "Pictures", "point at a pixel, or use the arrow keys", panel,
    h("div.row", {}, h("label", {}, "Zoom ", zoom), h("span.quiet", {}, key)));
}
