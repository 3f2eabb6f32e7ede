// The address after # says what is shown, so that every view has a link.

const main = document.querySelector("main");

/** @type {() => void} */
function showEnvironment() {
  const {harness, platform, devices, compilers} = summary.environment;
  const device = ({name, driver_name, driver_version, software, layers}) =>
    h("p", {}, h("strong", {}, name), ` ${driver_name} ${driver_version}`,
      [software && "software driver", ...layers].filter(Boolean).map(text => h("span.tag", {}, text)));
  fill(document.querySelector("header"),
    h("a.brand", {href: "#"}, "chromacheck"),
    h("span.quiet", {}, [harness, platform, ...compilers.map(it => `${it.name} ${it.version}`)].filter(Boolean).join(" · ")),
    devices.map(device));
}

/** @type {() => Promise<void>} */
async function route() {
  const {hash} = location;
  const {test, ...filter} = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  const problem = error => h("h1", {tabindex: -1, role: "alert"}, error.message);
  main.ariaBusy = true;
  const view = test ? await testView(test, filter.device).catch(problem) : overview(filter);
  if (hash !== location.hash) return;
  document.title = test ? `${test} · chromacheck` : "chromacheck";
  revealMarks(fill(main, view));
  main.querySelector("h1").focus();
  scrollTo(0, 0);
  main.ariaBusy = false;
  // Taking the focus has forced the layout, so this is the time to open the page. scripts/time-report reads it.
  main.dataset.openedMs ??= Math.round(performance.now());
}

addEventListener("hashchange", route);
addEventListener("keydown", event => {
  const search = main.querySelector("input");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});
showEnvironment();
route();
