// A link carries a tab's state after `#`, as URL-encoded text. `docs/playground.md` lists its keys.

const LINK_VERSION = "1";
// Browsers refuse an address that is much longer than this.
const LONGEST_LINK = 1_000_000;

/**
 * The tab and the state that the page's address asks for. A link that cannot be used has a `fault`, and no state.
 * @returns {{ tab: "lock" | Puzzle, state: URLSearchParams, fault?: string }}
 */
function readLink() {
  const state = new URLSearchParams(location.hash.slice(1));
  const tab = state.get("puzzle") ?? "lock";
  /** @param {string} cause */
  const refusal = (cause) => ({
    tab: /** @type {const} */ ("lock"),
    state: new URLSearchParams(),
    fault: `This link cannot be used, as ${cause}. The page shows its stand-in instead.`,
  });
  if ((state.get("version") ?? LINK_VERSION) !== LINK_VERSION) return refusal("it is of a later version, or is damaged");
  if (tab !== "lock" && tab !== "sudoku" && tab !== "chessboard") return refusal("it names no puzzle that the page has");
  if (tab === "lock" && location.hash && !state.has("case")) return refusal("it has no case, and may have been cut off");
  return { tab, state };
}

/** An address that holds an earlier state would bring that back on a reload. */
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
}

/** @param {Record<string, string>} state */
async function copyLink(state) {
  const link = `${location.href.split("#")[0]}#${new URLSearchParams({ version: LINK_VERSION, ...state })}`;
  if (link.length > LONGEST_LINK) return announce("This is too large for a link. Download it instead.");
  history.replaceState(null, "", link);
  try {
    await navigator.clipboard.writeText(link);
    announce("The link is copied.");
  } catch {
    announce("The link is in the address bar, ready to be copied.");
  }
}
