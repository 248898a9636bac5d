// Shows one animal at a time. Each entry of the browser's history remembers which, for Back and for reloading.

const articles = [...document.querySelectorAll(".animal")];
const picker = document.getElementById("choice");
let current = null; // the number of the animal last asked for
let surfaces = [];
let unfinished = 0;

// Unpacks the drawing in an element and its sheet, then draws them. The page is busy until all are drawn.
async function withDrawing(element, draw) {
  document.body.setAttribute("aria-busy", ++unfinished > 0);
  try {
    const drawing = await unpack(element.querySelector("script"));
    draw(drawing, await sheetOf(drawing));
  } finally {
    document.body.setAttribute("aria-busy", --unfinished > 0);
  }
}

// The name and the numbers change at once, and the figures follow in the room left for them.
function show(number) {
  picker.selectedIndex = number;
  if (number === current) return;
  current = number;
  for (const surface of surfaces.splice(0)) surface.remove();
  articles.forEach((article, at) => (article.hidden = at !== number));
  withDrawing(articles[number], (drawing, sheet) => {
    if (number === current && !surfaces.length) surfaces = drawAnimal(articles[number], drawing, sheet);
  });
}

// Unlike following a link, this moves neither the focus nor the page.
function choose(number) {
  const animal = (number + articles.length) % articles.length;
  if (animal !== current || location.hash !== `#animal-${animal}`)
    history.pushState({ animal }, "", `#animal-${animal}`);
  show(animal);
}

function openAnimal(number) {
  choose(number);
  document.getElementById("each").scrollIntoView();
}

function animalIn(address) {
  const number = address?.match(/^#animal-(\d+)$/)?.[1];
  return articles[number] ? Number(number) : null;
}

function followHistory() {
  const [known, named] = [history.state?.animal, animalIn(location.hash)];
  show(named ?? (articles[known] ? known : (current ?? 0)));
  history.replaceState({ animal: current }, "");
  // The browser restores the place on the page of an entry that it has seen before.
  if (known === undefined && named !== null) document.getElementById("each").scrollIntoView();
}

picker.onchange = () => choose(picker.selectedIndex);
document.getElementById("previous").onclick = () => choose(current - 1);
document.getElementById("next").onclick = () => choose(current + 1);
addEventListener("popstate", followHistory);
addEventListener("click", (event) => {
  const number = animalIn(event.target.closest("a")?.hash);
  if (number === null || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  openAnimal(number);
  picker.focus({ preventScroll: true });
});

// Nothing is redrawn while the browser lays out its pages, so the figures take the paper's width beforehand.
for (const [type, printing] of [
  ["beforeprint", true],
  ["afterprint", false],
]) {
  addEventListener(type, () => {
    document.body.classList.toggle("printing", printing);
    for (const surface of Surface.all) surface.paint(printing ? 3 : devicePixelRatio);
  });
}

followHistory();
for (const figure of document.querySelectorAll("figure.study")) {
  const names = [...picker.options].map((option) => option.textContent);
  withDrawing(figure, (drawing, sheet) => drawStudyMap(figure, drawing, sheet, names, openAnimal));
}
