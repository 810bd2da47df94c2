//! Proven shortest plans: breadth-first search from both boards, until the two sides meet.
//!
//! With the sides `a` and `b` moves deep and apart, every plan has more than `a + b` steps. One
//! more depth is tested without being stored.

use std::ops::Range;
use std::time::Duration;

use foldhash::fast::FixedState;
use gridlock_kernel::board::tile::{Tile, Views};
use gridlock_kernel::lanes::{Backend, Lanes, WithLanes};
use gridlock_kernel::moves::Move;
use gridlock_kernel::peel::tile::position::Position;
use gridlock_kernel::step::{End, Step};
use gridlock_kernel::symmetry::Symmetry;
use indexmap::IndexMap;

use super::Limit;
use super::memory::is_granted;
use super::timer::Deadline;
use super::workers::map_indices;

/// The time that one thread takes to look a board up, and then the time to store one. Forecasts are
/// made from these.
const LOOK_UP: Duration = Duration::from_nanos(30);
const STORE: Duration = Duration::from_nanos(120);
/// The memory of one stored board: its entry with its hash, and its slots in a table that may be half
/// empty and growing.
const BYTES_A_BOARD: usize = size_of::<(u64, Tile, Origin)>() + 3 * 9;
/// A worker tries this many moves before it looks at the clock.
const SLICE: usize = 4096;
/// This many slices are expanded between two rounds of storing.
const BATCH: usize = 32;

#[derive(Clone, Copy, Default)]
struct Origin {
    parent: u32,
    move_number: u32,
}

/// Every board within some moves of one end, nearest first.
struct Ball {
    boards: IndexMap<Tile, Origin, FixedState>,
    /// The place in the list at which the furthest boards start.
    frontier: usize,
}

impl Ball {
    fn frontier(&self) -> Range<usize> {
        self.frontier..self.boards.len()
    }
}

pub struct Meet {
    size: usize,
    move_count: usize,
    /// The count of all boards that have as many 1s as the start.
    arrangements: usize,
    backend: Backend,
    /// Every distinct move. The list is made when it is first needed.
    moves: Vec<Move>,
    sides: [Ball; 2],
    /// The side whose next depth has been tested, but not stored.
    tested: Option<End>,
    /// It is proven that no plan has fewer steps than this.
    pub at_least: usize,
}

impl Meet {
    /// A search between the two tiles of a position, which must differ.
    pub fn new(position: Position, size: usize, backend: Backend) -> Self {
        let (cells, ones) =
            ((size * size) as u32, position.0[0].0.iter().map(|row| row.count_ones()).sum());
        let arrangements = (0..ones)
            .map(|taken| f64::from(cells - taken) / f64::from(taken + 1))
            .product::<f64>()
            .round() as usize;
        let sides = position.0.map(|tile| Ball {
            boards: IndexMap::from_iter([(tile, Origin::default())]),
            frontier: 0,
        });
        Self {
            size,
            move_count: Move::count(size),
            arrangements,
            backend,
            moves: Vec::new(),
            sides,
            tested: None,
            at_least: 1,
        }
    }

    fn frontier(&self, end: End) -> usize {
        self.sides[end as usize].frontier().len()
    }

    /// The most boards that the next depth of a side can have.
    fn growth(&self, end: End) -> usize {
        (self.frontier(end) * self.move_count).min(self.arrangements)
    }

    /// About how long [`Self::deepen`] takes on this number of `threads`.
    pub fn forecast(&self, threads: usize) -> Duration {
        let stored = self.tested.map_or(0, |end| self.growth(end));
        let next =
            End::BOTH.map(|end| if self.tested == Some(end) { stored } else { self.frontier(end) });
        let expanded = self.tested.map_or(0, |end| self.frontier(end)) + next[0].min(next[1]);
        STORE.mul_f64(stored as f64)
            + LOOK_UP.mul_f64(expanded as f64 * self.move_count as f64 / threads as f64)
    }

    pub fn bytes(&self) -> usize {
        self.sides.iter().map(|side| side.boards.capacity() * BYTES_A_BOARD).sum::<usize>()
            + self.moves.capacity() * size_of::<Move>()
    }

    /// Finds a plan of `at_least` steps, or raises `at_least`. After an error, the search is spent.
    pub fn deepen(
        &mut self,
        memory: usize,
        deadline: Deadline,
    ) -> Result<Option<Vec<Step>>, Limit> {
        if self.moves.is_empty() {
            if self.move_count * size_of::<Move>() > memory {
                return Err(Limit::Memory);
            }
            self.moves.try_reserve_exact(self.move_count).map_err(|_| Limit::Memory)?;
            self.moves.extend(Move::distinct(self.size));
        }
        if let Some(end) = self.tested.take() {
            self.grow(end, memory, deadline)?;
        }
        let end = if self.frontier(End::Start) <= self.frontier(End::Target) {
            End::Start
        } else {
            End::Target
        };
        let plan = self.test(end, deadline)?;
        self.at_least += usize::from(plan.is_none());
        self.tested = Some(end);
        Ok(plan)
    }

    /// The pieces of work that expanding a side's frontier takes: a board, and some of the moves.
    fn slices(&self, end: End) -> impl Iterator<Item = (usize, Range<usize>)> + use<> {
        let count = self.moves.len();
        let of_board = move |board| {
            (0..count).step_by(SLICE).map(move |first| (board, first..count.min(first + SLICE)))
        };
        self.sides[end as usize].frontier().flat_map(of_board)
    }

    /// The children of a slice that `wanted` accepts.
    fn children(
        &self,
        end: End,
        (parent, numbers): (usize, Range<usize>),
        wanted: impl Fn(&Tile) -> bool,
    ) -> Vec<(Tile, Origin)> {
        let (&tile, _) =
            self.sides[end as usize].boards.get_index(parent).expect("a board of the frontier");
        self.backend.run(Children { tile, parent, moves: &self.moves, numbers, wanted })
    }

    fn test(&self, end: End, deadline: Deadline) -> Result<Option<Vec<Step>>, Limit> {
        let other = &self.sides[end.other() as usize].boards;
        let mut slices = self.slices(end);
        loop {
            let batch: Vec<_> = slices.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(None);
            }
            if deadline.is_due() {
                return Err(Limit::Time);
            }
            let met = map_indices(batch.len(), |index| {
                self.children(end, batch[index].clone(), |tile| other.contains_key(tile))
            });
            if let Some(&(tile, link)) = met.iter().flatten().next() {
                let mut steps = self.steps_to(end, Some(link));
                steps.extend(self.steps_to(
                    end.other(),
                    (other.get_index_of(&tile) != Some(0)).then(|| other[&tile]),
                ));
                return Ok(Some(steps));
            }
        }
    }

    fn grow(&mut self, end: End, memory: usize, deadline: Deadline) -> Result<(), Limit> {
        let growth = self.growth(end);
        let in_flight = BATCH.min(self.slices(end).count())
            * SLICE.min(self.moves.len())
            * 2
            * size_of::<(Tile, Origin)>();
        let known = self.sides[end as usize].boards.len();
        let room = (memory.saturating_sub(self.bytes() + in_flight) / BYTES_A_BOARD)
            .saturating_sub(known)
            .min(growth);
        // Duplicates shrink a depth, but not this much.
        if room < growth.div_ceil(4) {
            return Err(Limit::Memory);
        }
        self.sides[end as usize].boards.try_reserve_exact(room).map_err(|_| Limit::Memory)?;
        if !is_granted(2 * in_flight) {
            return Err(Limit::Memory);
        }
        let mut slices = self.slices(end);
        loop {
            let batch: Vec<_> = slices.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                self.sides[end as usize].frontier = known;
                return Ok(());
            }
            let boards = &self.sides[end as usize].boards;
            for fresh in map_indices(batch.len(), |index| {
                self.children(end, batch[index].clone(), |tile| !boards.contains_key(tile))
            }) {
                if deadline.is_due() {
                    return Err(Limit::Time);
                }
                let boards = &mut self.sides[end as usize].boards;
                for (tile, link) in fresh {
                    if boards.len() == known + room && !boards.contains_key(&tile) {
                        return Err(Limit::Memory);
                    }
                    boards.entry(tile).or_insert(link);
                }
            }
        }
    }

    /// The steps from an end to the board that a link leads to.
    fn steps_to(&self, end: End, last: Option<Origin>) -> Vec<Step> {
        let earlier = |link: &Origin| {
            (link.parent != 0).then(|| self.sides[end as usize].boards[link.parent as usize])
        };
        let mut steps: Vec<_> = std::iter::successors(last, earlier)
            .map(|link| Step::new(end, self.moves[link.move_number as usize]))
            .collect();
        steps.reverse();
        steps
    }
}

struct Children<'a, F> {
    tile: Tile,
    parent: usize,
    moves: &'a [Move],
    numbers: Range<usize>,
    wanted: F,
}

impl<F: Fn(&Tile) -> bool> WithLanes for Children<'_, F> {
    type Output = Vec<(Tile, Origin)>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let views = Views::new(L::load(&self.tile.0));
        let mut children = Vec::new();
        for number in self.numbers {
            let child = Tile(views.after::<L>(Symmetry::IDENTITY, self.moves[number]).store());
            if (self.wanted)(&child) {
                children.push((
                    child,
                    Origin { parent: self.parent as u32, move_number: number as u32 },
                ));
            }
        }
        children
    }
}
