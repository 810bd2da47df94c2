// A plan's boards, step by step. The referee says where each step takes its cells from, so no move is known here.

/**
 * @typedef {object} PlaybackStep
 * @property {Block} block
 * @property {[number, number][]} sources The row and column within the block from which three cells come:
 *   its top left one, the one below that, and the one to its right.
 * @property {string} words
 * @property {string} line
 * @property {string} comment
 */

/**
 * What `Playback::to_json` gives.
 * @typedef {object} PlaybackData
 * @property {number} size
 * @property {string} start The digits in reading order.
 * @property {string} target
 * @property {PlaybackStep[]} steps The steps up to any bad line.
 * @property {boolean} opens
 * @property {string | null} badLine
 * @property {string} ending
 */

class Playback {
  /** @param {PlaybackData} data */
  constructor(data) {
    this.data = data;
    this.length = data.steps.length;
    /** The digits of the board after each count of steps. */
    this.boards = [data.start];
    const cells = Array.from(data.start);
    for (const [made, step] of data.steps.entries()) {
      this.forEachMoved(step, (place, origin) => {
        cells[place] = this.boards[made][origin];
      });
      this.boards.push(cells.join(""));
    }
    /** The wrong cells after each count of steps. */
    this.wrong = this.boards.map((digits) => {
      let count = 0;
      for (let place = 0; place < digits.length; place++) if (digits[place] !== data.target[place]) count++;
      return count;
    });
  }

  /**
   * Visits each place in a step's block, with the place where its cell was before the step.
   * @param {PlaybackStep} step
   * @param {(place: number, origin: number) => void} visit
   */
  forEachMoved({ block: [top, left, bottom, right], sources: [corner, below, beside] }, visit) {
    const sides = [bottom - top + 1, right - left + 1];
    /** @type {(axis: number, row: number, column: number) => number} */
    const source = (axis, row, column) => {
      const down = below[axis] - corner[axis] + sides[axis];
      const across = beside[axis] - corner[axis] + sides[axis];
      return (corner[axis] + row * down + column * across) % sides[axis];
    };
    const { size } = this.data;
    for (let row = 0; row < sides[0]; row++) {
      for (let column = 0; column < sides[1]; column++) {
        visit((top + row) * size + left + column, (top + source(0, row, column)) * size + left + source(1, row, column));
      }
    }
  }

  /**
   * For each place that a step changes, where its cell was before.
   * @param {number} number The step's number, from 1.
   */
  origins(number) {
    /** @type {number[]} */
    const origins = [];
    this.forEachMoved(this.data.steps[number - 1], (place, origin) => {
      origins[place] = origin;
    });
    return origins;
  }

  /** @param {number} made A count of steps. */
  stateInWords(made) {
    return this.wrong[made] === 0 ? "The lock is open" : `${counted(this.wrong[made], "cell")} are wrong`;
  }
}
