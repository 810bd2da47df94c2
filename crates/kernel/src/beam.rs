//! The one beam search: at each depth, keep the cheapest children of the depth before.
//!
//! A *group* of parents is expanded in order of cost, into a short sorted list. What that list
//! would still take is the *ceiling*, which tells the expander when to stop. Width 1 is the greedy
//! planner. A wide beam deals its parents into many groups, like cards, and merges their lists.
//! Groups share nothing, so the plan is the same whoever expands them.

use alloc::vec;
use alloc::vec::Vec;

use crate::step::Step;

/// A depth's parents are dealt into groups, each of which fills at least this many places of the beam's
/// width.
pub const GROUP: usize = 32;

/// The number of groups in a depth of this `width`, if it has that many parents. Two dozen keep a few
/// workers evenly busy. Beyond that the groups mostly grow, since the best parents have many good
/// children.
#[inline(always)]
pub fn groups(width: usize) -> usize {
    match width / GROUP {
        few @ ..=24 => few,
        many => (2 * many.isqrt()).max(24),
    }
}

/// This many depths may pass without progress. After them the best position takes the fallback until it
/// progresses, which is why every lock opens under any settings.
const PATIENCE: usize = 10;

/// A plan for a random tile has about this many steps.
const TILE_DEPTHS: usize = 22;

/// A position, its cost, and how it was reached.
pub struct Node<P> {
    pub position: P,
    pub cost: i32,
    /// The parent's rank in its depth.
    pub parent: u32,
    pub step: Step,
    /// A hash that tells positions of one cost apart, when the lists of several groups are merged.
    pub fingerprint: u32,
}

/// A kind of position, and how to find its children.
pub trait Space: Sync {
    type Position: Send + Sync;

    /// The cheapest children of a group, in order.
    fn select(&self, group: Group<Self::Position>) -> Vec<Node<Self::Position>>;
    /// The child of the best parent that the fallback gives. A chain of these lowers
    /// [`Self::cells_left`] in the end.
    fn fall_back(&self, best: &Self::Position) -> Node<Self::Position>;
    /// The cells that may still be disturbed: never more in a child, and 0 when the search is done.
    fn cells_left(&self, position: &Self::Position) -> usize;
}

/// Every `stride`th node of a depth, from `first`.
pub struct Group<'a, P> {
    layer: &'a [Node<P>],
    first: usize,
    stride: usize,
    /// The width of the whole next depth.
    pub width: usize,
}

impl<'a, P> Group<'a, P> {
    /// The parents with their ranks, cheapest first.
    #[inline(always)]
    pub fn parents(&self) -> impl Iterator<Item = (usize, &'a Node<P>)> {
        let (layer, stride) = (self.layer, self.stride);
        core::iter::successors(Some(self.first), move |rank| Some(rank + stride))
            .map_while(|rank| Some((rank, layer.get(rank)?)))
    }

    #[inline(always)]
    pub fn node(&self, rank: usize) -> &'a Node<P> {
        &self.layer[rank]
    }

    /// Whether the children will be merged with those of other groups, and so need fingerprints.
    #[inline(always)]
    pub fn is_one_of_many(&self) -> bool {
        self.stride > 1
    }

    /// An empty list for this group's share of the width.
    #[inline(always)]
    pub fn shortlist<T>(&self, margin: i32) -> Shortlist<T> {
        let room = ((self.width + self.stride - 1 - self.first) / self.stride).max(1);
        Shortlist { kept: Vec::with_capacity(room.min(2 * GROUP)), room, margin, ceiling: i32::MAX }
    }
}

/// The cheapest children so far, in order. Of children with one cost and fingerprint, only the first is
/// kept. A narrow beam takes no fingerprints, since children of one cost are nearly always the same
/// position, or so alike that the second adds nothing.
pub struct Shortlist<T> {
    /// Each child with its cost and its fingerprint.
    kept: Vec<(i32, u32, T)>,
    room: usize,
    /// How much more than the best child another may cost. So the beam is wide only where the
    /// choice is close.
    margin: i32,
    ceiling: i32,
}

impl<T> Shortlist<T> {
    /// The most that a child may cost and be kept.
    #[inline(always)]
    pub fn ceiling(&self) -> i32 {
        self.ceiling
    }

    /// Keeps a child if it is good enough, and returns the ceiling.
    #[inline(always)]
    pub fn offer(&mut self, cost: i32, fingerprint: u32, child: T) -> i32 {
        if cost > self.ceiling {
            return self.ceiling;
        }
        if let Err(place) =
            self.kept.binary_search_by_key(&(cost, fingerprint), |kept| (kept.0, kept.1))
        {
            self.kept.truncate(self.room - 1);
            self.kept.insert(place, (cost, fingerprint, child));
            let last = self.kept.get(self.room - 1).map_or(i32::MAX, |last| last.0);
            self.ceiling = (last - 1).min(self.kept[0].0 + self.margin);
        }
        self.ceiling
    }

    /// The children within the margin, cheapest first.
    #[inline(always)]
    pub fn best(&self) -> &[(i32, u32, T)] {
        let within = |(cost, ..): &&(i32, u32, T)| *cost <= self.kept[0].0 + self.margin;
        &self.kept[..self.kept.iter().take_while(within).count()]
    }
}

/// The expansion of one group.
pub type Task<'a> = &'a mut (dyn FnMut() + Send);

/// Expands the groups of a depth, on one thread or several.
pub trait Workers {
    /// Runs the tasks in any order. Any but the first may be left out, to stop early.
    fn run(&self, tasks: &mut [Task]) {
        tasks.iter_mut().for_each(|task| task());
    }
}

/// How a node of an earlier depth was reached.
#[derive(Clone, Copy)]
pub struct Link {
    parent: u32,
    step: Step,
}

pub struct Beam<'a, S: Space> {
    space: &'a S,
    /// The deepest nodes, cheapest first. There is always one.
    layer: Vec<Node<S::Position>>,
    /// The links of each depth but the root's. Each depth's links are followed by one more, whose
    /// `parent` is their count.
    links: Vec<Link>,
    depth: usize,
    /// The cells left in the best position, the fewest cells that any best position has had, and the
    /// depths since that fewest was reached.
    cells_left: usize,
    fewest_left: usize,
    stalled: usize,
}

impl<'a, S: Space> Beam<'a, S> {
    #[inline(always)]
    pub fn new(space: &'a S, position: S::Position, cost: i32) -> Self {
        let cells_left = space.cells_left(&position);
        let root = Node { position, cost, parent: 0, step: Step::default(), fingerprint: 0 };
        Self {
            space,
            layer: vec![root],
            links: Vec::new(),
            depth: 0,
            cells_left,
            fewest_left: cells_left,
            stalled: 0,
        }
    }

    pub fn layer(&self) -> &[Node<S::Position>] {
        &self.layer
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The cells left in the best position, which is 0 once the search is done.
    #[inline(always)]
    pub fn cells_left(&self) -> usize {
        self.cells_left
    }

    /// Goes one step deeper, keeping at most `width` positions, and at least one.
    #[inline(always)]
    pub fn deepen(&mut self, width: usize, workers: &(impl Workers + ?Sized)) {
        // A narrow beam has room for a whole tile's links at once, and so touches few pages.
        if self.depth == 0 {
            self.links.reserve(TILE_DEPTHS * (width.min(GROUP) + 1));
        }
        let (space, layer) = (self.space, &self.layer[..]);
        let stride = groups(width).clamp(1, layer.len());
        let select = |first| space.select(Group { layer, first, stride, width });
        let mut next = match stride {
            _ if self.stalled >= PATIENCE => Vec::new(),
            #[cfg(not(short))]
            2.. => merge(stride, select, workers),
            _ => select(0),
        };
        if next.is_empty() {
            next.push(space.fall_back(&layer[0].position));
        }
        self.links.extend(next.iter().map(|&Node { parent, step, .. }| Link { parent, step }));
        self.links.push(Link { parent: next.len() as u32, step: Step::default() });
        self.cells_left = space.cells_left(&next[0].position);
        self.stalled = if self.cells_left < self.fewest_left { 0 } else { self.stalled + 1 };
        self.fewest_left = self.fewest_left.min(self.cells_left);
        (self.layer, self.depth) = (next, self.depth + 1);
    }

    /// The best position, and the steps that lead to it.
    #[inline(always)]
    pub fn finish(mut self) -> (S::Position, Vec<Step>) {
        let mut steps = vec![Step::default(); self.depth];
        let (mut end, mut rank) = (self.links.len(), 0);
        for step in steps.iter_mut().rev() {
            end -= 1 + self.links[end - 1].parent as usize;
            let link = self.links[end + rank];
            (*step, rank) = (link.step, link.parent as usize);
        }
        (self.layer.swap_remove(0).position, steps)
    }
}

/// One list of the distinct children of all groups, cheapest first.
#[inline(never)]
fn merge<P: Send>(
    groups: usize,
    select: impl Fn(usize) -> Vec<Node<P>> + Sync,
    workers: &(impl Workers + ?Sized),
) -> Vec<Node<P>> {
    let (mut lists, select) = (Vec::from_iter((0..groups).map(|_| Vec::new())), &select);
    let fill = lists.iter_mut().enumerate().map(|(group, list)| move || *list = select(group));
    workers.run(&mut Vec::from_iter(Vec::from_iter(fill).iter_mut().map(|task| task as Task)));
    let key = |node: &Node<P>| i64::from(node.cost) << 32 | i64::from(node.fingerprint);
    let mut nodes = Vec::with_capacity(lists.iter().map(Vec::len).sum());
    lists.into_iter().for_each(|list| nodes.extend(list));
    nodes.sort_by_cached_key(key);
    nodes.dedup_by_key(|node| key(node));
    nodes
}
