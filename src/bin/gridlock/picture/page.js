// Starts the page of `replay --html` from the data that is written into it.

/** @type {PlaybackData & { title: string }} */
const pageData = JSON.parse(byId("data").textContent ?? "");
const viewer = new Viewer();

function showHeading() {
  const { title, size, steps, opens, ending } = pageData;
  document.title = `${title}: gridlock replay`;
  byId("title").textContent = title;
  byId("title").title = title;
  byId("summary").className = opens ? "" : "failed";
  say(byId("summary"), opens ? `A plan of ${counted(steps.length, "step")} for this ${size}×${size} lock.` : `${ending}.`);
}

// When the screen turns, the page scrolls to the current step, as far as the board stays in view.
let lastWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth === lastWidth) return;
  lastWidth = innerWidth;
  scrollTo(0, 0);
  viewer.layOut();
  if (viewer.made === 0) return;
  const isBeside = getComputedStyle(byId("stage")).position === "sticky";
  const spare = byId(isBeside ? "controls" : "boards").getBoundingClientRect().top;
  const below = viewer.list.entries[viewer.made].getBoundingClientRect().bottom - innerHeight;
  scrollBy(0, Math.min(spare, Math.ceil(below)));
});

showHeading();
viewer.load(pageData);
