// Shows one animal at a time. The address names it, so links and the browser's back button work.

const articles = [...document.querySelectorAll(".animal")];
const choice = document.getElementById("choice");
const choose = (number) => (location.hash = `animal-${(number + articles.length) % articles.length}`);
const views = { overview: [], animal: [] };
let drawing = Promise.resolve();

// One drawing at a time, and the old one is freed first.
function redraw(part, draw) {
  document.body.ariaBusy = "true";
  const turn = (drawing = drawing.then(async () => {
    for (const view of views[part].splice(0)) view.remove();
    views[part] = await Promise.all(await draw());
  }).catch(reportError));
  turn.then(() => (document.body.ariaBusy = String(drawing !== turn)));
}

async function drawAnimal() {
  const number = choice.selectedIndex;
  const data = await load(`animal-data-${number}`);
  for (const holder of document.querySelectorAll(".drawn:not(:empty)")) holder.replaceChildren();
  articles.forEach((article, at) => (article.hidden = at !== number));
  const find = (selector) => articles[number].querySelector(selector);
  const [track, checks] = articles[number].querySelectorAll(".drawn");
  track.append(document.getElementById("track-figures").content.cloneNode(true));
  checks.append(document.getElementById("check-figures").content.cloneNode(true));
  const has = {
    mapped: data.rulers.length > 1,
    doubted: data.fixes.weight.some((weight) => weight < OPTIONS.lowWeight),
    speed: data.paces.length > 0,
  };
  for (const [name, shown] of Object.entries(has)) {
    for (const element of track.querySelectorAll(`.if-${name}`)) element.hidden = !shown;
  }
  const map = has.mapped ? await drawTrack(find("figure"), data) : null;
  const charts = [...drawSeries(find(".series"), data, map?.pick), ...drawChecks(find(".checks"), data.checks)];
  return map ? [map.shown, ...charts] : charts;
}

function drawAll() {
  const figure = document.getElementById("overview");
  const names = articles.map((article) => article.querySelector("h2").textContent);
  if (figure) redraw("overview", async () => [drawOverview(figure, await load("overview-data"), names, choose)]);
  redraw("animal", drawAnimal);
}

function followAddress() {
  const number = location.hash.match(/^#animal-(\d+)$/)?.[1];
  if (!articles[number]) return false;
  choice.selectedIndex = number;
  const each = document.getElementById("each");
  if (each.getBoundingClientRect().top > 0) each.scrollIntoView();
  return true;
}

choice.onchange = () => choose(choice.selectedIndex);
document.getElementById("previous").onclick = () => choose(choice.selectedIndex - 1);
document.getElementById("next").onclick = () => choose(choice.selectedIndex + 1);
addEventListener("hashchange", () => followAddress() && redraw("animal", drawAnimal));
// A link to the animal already in view changes no address.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && followAddress());

let [drawnWidth, resizing] = [document.body.clientWidth, null];
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => {
    if (drawnWidth !== document.body.clientWidth) drawAll();
    drawnWidth = document.body.clientWidth;
  }, 200);
});

followAddress();
drawAll();
