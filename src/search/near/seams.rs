//! Finds the moves that heal seams, and so undo a scramble from either end.
//!
//! In one dimension, with a letter for each patch:
//!
//! ```text
//!   start    a b c d e f g h
//!   target   a b|f e d c|g h
//! ```
//!
//! `b` and `c` touch on the start, and lie apart on the target. Such a *tear* tells two things: the
//! isometry that would bring `c` back to `b`, which is a mirror about the middle, and that the block of
//! the move has a side next to `b`. The tear between `f` and `g` votes for the same mirror, and for the
//! other side. So the move is the flip of the four middle patches.
//!
//! [`tally`] counts such votes. [`Healer`] fits a block to each of the likeliest isometries, and then
//! adjusts its sides to make the most patches whole.

use std::cmp::Reverse;

use foldhash::fast::FixedState;
use gridlock_kernel::moves::Move;
use gridlock_kernel::step::{End, Step};
use indexmap::IndexMap;

use super::isometry::{Isometry, Point, Rectangle, Side, hull, parts, square};
use super::patches::{Patch, Patches, in_view};

/// A move must gain at least this much, since chance alone gains less.
const LEAST_GAIN: i32 = 3;

/// How hard a lock's seams are looked at.
#[derive(Clone, Copy)]
pub struct Thoroughness {
    /// True if strips vote too. A thin block holds strips where it holds no square patch.
    pub has_strips: bool,
    /// On each board, this many isometries get a block, and a quarter of those have their block
    /// adjusted.
    fitted: usize,
    /// An isometry tries this many lines from its own votes as sides of its block, and three times as
    /// many from the votes of all isometries.
    lines: usize,
    /// The most patches that are looked at on one side of a block.
    samples: i32,
}

impl Thoroughness {
    /// This setting finds most moves in a sixth of the time.
    pub const QUICK: Self = Self { has_strips: false, fitted: 8, lines: 4, samples: 16 };
    pub const THOROUGH: Self = Self { has_strips: true, fitted: 32, lines: 8, samples: 48 };
}

/// An axis, and a place on it. A vote does not say on which side the block lies, since a move that is
/// its own inverse gets as many for the one as for the other.
type Line = (usize, i32);

type Votes<T> = IndexMap<T, usize, FixedState>;

/// What one tear says: a move makes this `isometry`, has a side on this `line`, and brings a patch to this `place`.
struct Vote {
    isometry: Isometry,
    line: Line,
    place: Rectangle,
}

impl Vote {
    /// The vote for bringing one patch of a torn `pair` back to the other, whose index is `staying`. There
    /// is none if no move could do that.
    fn of(axis: usize, pair: [(Rectangle, Isometry); 2], staying: usize) -> Option<Self> {
        let ((_, stays), (patch, moves)) = (pair[staying], pair[1 - staying]);
        let isometry = moves.inverse().then(stays);
        isometry.is_of_a_move().then(|| {
            let between = Side { corner: staying, axis, line: patch[staying][axis] };
            let Side { axis, line, .. } = stays.of_side(between);
            Self { isometry, line: (axis, line), place: stays.of_rectangle(patch) }
        })
    }
}

/// What the tears say of one isometry.
struct Tally {
    /// The rectangle around the places to which the isometry brings patches.
    extent: Rectangle,
    lines: Votes<Line>,
}

fn most_first<T>(votes: Votes<T>) -> Vec<T> {
    votes.sorted_by(|_, one, _, other| other.cmp(one)).map(|(choice, _)| choice).collect()
}

/// Steps that heal more than they break, each with how many more cells of its outline it leaves whole.
/// The first kind of patch is square, and measures the steps. All kinds vote.
pub fn healing_steps(
    kinds: &[Patches],
    size: usize,
    thoroughness: Thoroughness,
) -> Vec<(i32, Step)> {
    let mut steps = Vec::new();
    for end in End::BOTH {
        let healer = Healer { patches: &kinds[0], end, size, thoroughness };
        let (tallies, shared) = tally(kinds, end, thoroughness);
        let rough = |(isometry, tally)| Some((isometry, healer.first_fit(isometry, tally)?));
        let mut fits: Vec<_> = tallies.into_iter().filter_map(rough).collect();
        fits.sort_by_key(|(_, fit)| fit.left_broken - 2 * fit.gain);
        for (isometry, fit) in fits.into_iter().take(thoroughness.fitted / 4) {
            let Fit { mv, gain, .. } = healer.adjusted(isometry, fit, &shared);
            steps.extend((gain >= LEAST_GAIN).then_some((gain, Step::new(end, mv))));
        }
    }
    steps
}

/// Counts the votes for the moves of one board. It returns the isometries with the most votes, and the
/// lines with the most votes from all isometries together.
fn tally(
    kinds: &[Patches],
    end: End,
    thoroughness: Thoroughness,
) -> (Vec<(Isometry, Tally)>, Vec<Line>) {
    let (mut tallies, mut shared) = (IndexMap::<_, _, FixedState>::default(), Votes::default());
    let mut count = |axis: usize, pair: [(Rectangle, Isometry); 2]| {
        for Vote { isometry, line, place } in
            (0..2).filter_map(|staying| Vote::of(axis, pair, staying))
        {
            let new = Tally { extent: place, lines: Votes::default() };
            let tally = tallies.entry(isometry).or_insert(new);
            tally.extent = hull(tally.extent, place);
            *tally.lines.entry(line).or_default() += 1;
            *shared.entry(line).or_default() += 1;
        }
    };
    kinds.iter().for_each(|patches| patches.for_each_tear(end.other(), &mut count));
    tallies.sort_by_cached_key(|_, tally| Reverse(tally.lines.values().sum::<usize>()));
    (
        tallies.into_iter().take(thoroughness.fitted).collect(),
        most_first(shared).into_iter().take(3 * thoroughness.lines).collect(),
    )
}

/// A block for an isometry, with its move. `gain` is how much more of the block's outline is whole
/// after the move, and `left_broken` is how much is still broken. Both count cells.
#[derive(Clone, Copy, PartialEq)]
struct Fit {
    block: Rectangle,
    mv: Move,
    gain: i32,
    left_broken: i32,
}

struct Healer<'a> {
    patches: &'a Patches,
    /// The board that is moved.
    end: End,
    size: usize,
    thoroughness: Thoroughness,
}

/// The block with one `side` moved. Unless the move is a cycle, the images of that side under the
/// isometry move with it.
fn with_side(isometry: Isometry, mut block: Rectangle, side: Side) -> Rectangle {
    let sides = std::iter::successors(Some(side), |&side| Some(isometry.of_side(side)));
    sides
        .take(if isometry.is_a_shift() { 1 } else { 4 })
        .for_each(|side| block[side.corner][side.axis] = side.line);
    block
}

impl Healer<'_> {
    /// A first block for an isometry: the tally's extent, with the tally's best lines as its sides.
    fn first_fit(&self, isometry: Isometry, tally: Tally) -> Option<Fit> {
        let around = self.block_around(isometry, tally.extent);
        let lines: Vec<_> =
            most_first(tally.lines).into_iter().take(self.thoroughness.lines).collect();
        let voted = lines.iter().rev().fold(around, |block, &(axis, line)| {
            let corner = usize::from(2 * line > around[0][axis] + around[1][axis]);
            with_side(isometry, block, Side { corner, axis, line })
        });
        let fit =
            self.fit(isometry, voted, i32::MIN).or_else(|| self.fit(isometry, around, i32::MIN))?;
        Some(self.with_best_of(isometry, fit, lines))
    }

    /// The least block that holds an `extent` and its images under the isometry, cut down to the board.
    fn block_around(&self, isometry: Isometry, extent: Rectangle) -> Rectangle {
        let (back, images) = (isometry.inverse(), if isometry.is_a_shift() { 1 } else { 3 });
        let mut block = (0..images).fold(extent, |block, _| hull(block, back.of_rectangle(block)));
        for (corner, axis) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let line = block[corner][axis].clamp(0, self.size as i32);
            block = with_side(isometry, block, Side { corner, axis, line });
        }
        block
    }

    /// Moves one side at a time, a little or to a line that any isometry has, while that gains.
    fn adjusted(&self, isometry: Isometry, fit: Fit, shared: &[Line]) -> Fit {
        let reach = self.patches.shape[0];
        let near = |line: i32, axis| (line - reach..=line + reach).map(move |line| (axis, line));
        let nudged =
            fit.block.into_iter().flat_map(|[row, column]| near(row, 0).chain(near(column, 1)));
        let better = self.with_best_of(isometry, fit, shared.iter().copied().chain(nudged));
        if better == fit { fit } else { self.adjusted(isometry, better, shared) }
    }

    /// Tries each of the `lines` as each side of the block, and keeps every change that gains.
    fn with_best_of(
        &self,
        isometry: Isometry,
        fit: Fit,
        lines: impl IntoIterator<Item = Line>,
    ) -> Fit {
        let sides = lines
            .into_iter()
            .flat_map(|(axis, line)| [0, 1].map(|corner| Side { corner, axis, line }));
        sides.fold(fit, |best, side| {
            let block =
                Some(with_side(isometry, best.block, side)).filter(|&block| block != best.block);
            block.and_then(|block| self.fit(isometry, block, best.gain)).unwrap_or(best)
        })
    }

    /// Measures a block by the patches that are centred on its outline, if it gains more than `bar`.
    fn fit(&self, isometry: Isometry, block: Rectangle, bar: i32) -> Option<Fit> {
        let (patches, end, mv) = (self.patches, self.end, isometry.to_move(block, self.size)?);
        let parts @ [(first, back), _] = parts(mv);
        let (length, before) =
            self.along(block, back.of_rectangle(first), |corner| patches.is_whole(end, corner));
        // At best a move heals all that is broken, and it nearly always breaks what is whole.
        let most_to_gain = length - before - before / 2;
        if most_to_gain <= bar {
            return None;
        }
        let is_whole_after =
            |corner| patches.would_be_whole(end, corner, self.patch_after(parts, corner));
        let (_, after) = self.along(block, first, is_whole_after);
        let gain = after - before;
        (gain > bar).then_some(Fit { block, mv, gain, left_broken: length - after })
    }

    /// The patch that would lie at a `corner` after the move with these `parts`, found without making it.
    fn patch_after(&self, parts: [(Rectangle, Isometry); 2], corner: Point) -> Patch {
        let (patches, end) = (self.patches, self.end);
        let mut patch = patches.at(end, corner);
        for (part, back) in parts {
            let inside = patches.overlap(corner, part);
            if inside != 0 {
                let [source, _] = back.of_rectangle(square(corner, patches.shape[0]));
                let brought = in_view(patches.at(end, source), patches.shape, back.view.inverse());
                patch = patch & !inside | brought & inside;
            }
        }
        patch
    }

    /// The length of the outlines of a block and its part, and about how much of it passes a test of
    /// the patch that is centred there.
    fn along(
        &self,
        block: Rectangle,
        part: Rectangle,
        passes: impl Fn(Point) -> bool,
    ) -> (i32, i32) {
        let (mut length, mut passed, half) = (0, 0, self.patches.shape[0] / 2);
        for axis in 0..2 {
            let (first, end) = (block[0][1 - axis], block[1][1 - axis]);
            let stride = 1 + (end - first) / self.thoroughness.samples;
            let inner = (0..2)
                .map(|corner| part[corner][axis])
                .find(|&line| block[0][axis] < line && line < block[1][axis]);
            for line in [block[0][axis], block[1][axis]].into_iter().chain(inner) {
                length += end - first;
                for along in (first..end).step_by(stride as usize) {
                    let corner = if axis == 0 {
                        [line - half, along - half]
                    } else {
                        [along - half, line - half]
                    };
                    passed += stride.min(end - along) * i32::from(passes(corner));
                }
            }
        }
        (length, passed)
    }
}
