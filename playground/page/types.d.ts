// The requests that `src/lib.rs` takes, and its replies.

interface Fault {
  message: string;
  line: number | null;
  column: number | null;
}

type Puzzle = "sudoku" | "chessboard";

interface Requests {
  plan: { case: string; width: number | null; timed: boolean };
  check: { case: string; plan: string };
  drawCase: { size: number; family: string; seed: string };
  solve: { puzzle: Puzzle; board: string; boxes: number[] | null; answer: string };
  drawBoard: { puzzle: Puzzle; size: number; seed: string };
}

interface Replies {
  plan: LockReply;
  check: LockReply;
  drawCase: Drawn;
  solve: PuzzleReply;
  drawBoard: Drawn;
}

interface Drawn {
  refusal?: Fault;
  text?: string;
}

/** A refusal has no more than the size and the boards, and those only if just their counts of 1s differ. */
interface LockReply {
  refusal?: Fault;
  size?: number;
  /** The digits of the start and the target, unless they are too large to show. */
  boards?: [string, string] | null;
  order?: "plain" | "byPosition" | "swapped";
  planned?: { plan: string; width: number; milliseconds: number };
  /** The referee's count of steps, or else its fault. */
  steps?: number | null;
  fault?: Fault | null;
  playback?: PlaybackData | null;
  largestReplay?: { size: number; steps: number };
}

interface PuzzleReply {
  refusal?: Fault;
  size?: number;
  /** The digits before and after the moves, unless they are too large to show. */
  board?: string | null;
  after?: string | null;
  /** The fewest moves, or else the reason that there are none. */
  count?: number;
  reason?: string;
  /** Our answer, as `gridlock` prints it. */
  answer?: string;
  toggles?: [row: number, column: number][];
  boxes?: [height: number, width: number];
  swaps?: [line: "row" | "column", first: number, second: number][];
  /** The verdict on the visitor's answer, if they gave one. */
  praise?: string;
  fault?: Fault;
}
