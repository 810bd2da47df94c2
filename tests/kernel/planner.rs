use std::time::Duration;

use gridlock::Case;
use gridlock::config::KEYS;
use gridlock_kernel::beam::{Beam, GROUP, Group, Node, Space, Task, Workers, groups};
use gridlock_kernel::board::Board;
use gridlock_kernel::effort::{LargeEffort, Level};
use gridlock_kernel::peel::large::Window;
use gridlock_kernel::planner::Planner;
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::{Step, join};
use proptest::prelude::*;

use crate::naive::{self, backends, case, grid, seeded, sizes};

const CHEAPEST: Level = Level { large: LargeEffort::LEAST, tile_width: 0 };

/// Both back ends give one plan, and it opens the lock when replayed naively.
fn check_plan(case: &Case, settings: Settings, mut level: Level) -> usize {
    let [portable, fastest] =
        backends().map(|backend| Planner::new(settings, backend).steps(case.boards(), &mut level));
    assert_eq!(portable, fastest);
    let mut board = grid(&case.start());
    join(&portable).iter().for_each(|&step| naive::apply(&mut board, step));
    assert!(board == grid(&case.target()), "{case}");
    assert!(portable.len() <= 2 * case.wrong_cells(), "{case}");
    assert!(gridlock_kernel::peel::large::opens(case.boards(), &fastest, backends()[1]));
    portable.len()
}

/// Every lock between two of the boards that are half 1s in a pattern, or have one 1 in a corner.
fn patterned(size: usize) -> Vec<Case> {
    let patterns: [fn(usize, usize, usize) -> bool; 8] = [
        |row, _, _| row % 2 == 0,
        |_, column, _| column % 2 == 1,
        |row, column, _| (row + column) % 2 == 0,
        |row, column, _| (row + column) % 2 == 1,
        |row, _, size| row < size / 2,
        |row, _, size| row >= size / 2,
        |_, column, size| column < size / 2,
        |_, column, size| column >= size / 2,
    ];
    let halves =
        patterns.map(|pattern| Board::from_fn(size, |row, column| pattern(row, column, size)));
    let corners = [(0, 0), (0, size - 1), (size - 1, 0), (size - 1, size - 1)]
        .map(|one| Board::from_fn(size, |row, column| (row, column) == one));
    let boards = [&halves[..], &corners].concat();
    let pairs = boards
        .iter()
        .flat_map(|start| boards.iter().map(move |target| (start.clone(), target.clone())));
    pairs.filter_map(|(start, target)| Case::new(start, target).ok()).collect()
}

#[test]
fn patterned_locks_open_with_and_without_the_scan() {
    let fallback_only =
        Settings { flips: 0, half_turns: 0, squares: 0, cycle_widths: 0, ..naive::WIDE };
    for case in [2, 6, 16, 18, 65].into_iter().flat_map(patterned) {
        for (settings, level) in
            [(naive::WIDE, Level::beam(2, &naive::WIDE)), (fallback_only, CHEAPEST)]
        {
            assert_eq!(check_plan(&case, settings, level) == 0, case.start() == case.target());
        }
    }
}

#[test]
fn patterns_do_not_starve_the_window() {
    let planner = Planner::new(naive::WIDE, backends()[1]);
    for case in patterned(128) {
        for mut level in [
            Level::for_score(Duration::ZERO, 128, &planner.settings),
            Level::beam(1, &planner.settings),
        ] {
            let steps = planner.steps(case.boards(), &mut level).len();
            assert!(
                steps <= if case.start().ones() == 1 { 2 } else { 128 * 128 / 5 },
                "{steps} at {level:?}\n{case}"
            );
        }
    }
}

#[test]
fn a_slower_clock_never_buys_less() {
    for size in [2, 16, 24, 64, 160, 1024] {
        let clocks = (0..45).map(|doublings| Duration::from_micros(1 << doublings));
        let work: Vec<_> =
            clocks.map(|clock| Level::for_score(clock, size, &naive::WIDE).work(size)).collect();
        assert!(work.is_sorted() && work[0] < work[20], "{size}: {work:?}");
    }
}

/// Positions are numbers, and the children of each cost what the table says.
struct Table {
    costs: Vec<i32>,
    margin: i32,
}

impl Table {
    const CHILDREN: usize = 7;

    fn children(&self, parent: usize) -> impl Iterator<Item = (i32, usize)> {
        (0..Self::CHILDREN)
            .map(move |number| (parent * Self::CHILDREN + number + 1) % self.costs.len())
            .map(|child| (self.costs[child], child))
    }
}

impl Space for Table {
    type Position = usize;

    fn select(&self, group: Group<usize>) -> Vec<Node<usize>> {
        let mut shortlist = group.shortlist(self.margin);
        for (rank, parent) in group.parents() {
            for (cost, child) in self.children(parent.position) {
                let fingerprint = if group.is_one_of_many() { child as u32 } else { 0 };
                shortlist.offer(cost, fingerprint, (rank as u32, child));
            }
        }
        let node = |&(cost, fingerprint, (parent, position))| Node {
            position,
            cost,
            parent,
            step: Step::default(),
            fingerprint,
        };
        shortlist.best().iter().map(node).collect()
    }

    fn fall_back(&self, _: &usize) -> Node<usize> {
        unreachable!("every position has children")
    }

    fn cells_left(&self, _: &usize) -> usize {
        1
    }
}

/// Expands the groups last first.
struct Backwards;

impl Workers for Backwards {
    fn run(&self, tasks: &mut [Task]) {
        tasks.iter_mut().rev().for_each(|task| task());
    }
}

fn any_settings() -> impl Strategy<Value = Settings> {
    let ranges = KEYS.each_ref().map(|setting| {
        prop_oneof![Just(setting.min), Just(setting.max), setting.min..=setting.max]
    });
    ranges.prop_map(Settings::from_values)
}

fn any_level() -> impl Strategy<Value = Level> {
    (1usize..=5, 1usize..=2, prop_oneof![3 => Just(0), 2 => 1usize..4], 0usize..4).prop_map(
        |(panes, ends, width, tile_width)| Level {
            large: LargeEffort { window: Window { panes, ends }, width },
            tile_width,
        },
    )
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_effort_opens_any_lock(case in prop_oneof![20 => sizes(), 1 => 127usize..=129].prop_flat_map(case), level in any_level()) {
        check_plan(&case, naive::WIDE, level);
        let (planner, mut streamed) = (Planner::new(naive::WIDE, backends()[1]), Vec::new());
        planner.plan(case.boards(), &mut { level }, &mut streamed);
        prop_assert_eq!(streamed, planner.steps(case.boards(), &mut { level }));
    }

    #[test]
    fn a_few_wrong_cells_take_two_steps_each_and_one_on_a_line(
        case in prop_oneof![sizes(), 100usize..=130].prop_flat_map(case),
        pairs in prop::collection::vec(any::<[usize; 4]>(), 1..6),
        on_a_line: bool,
        level in any_level(),
    ) {
        let mut target = case.start();
        for pair in pairs {
            let [row, column, other_row, other_column] = pair.map(|line| line % case.size());
            let other_row = if on_a_line { row } else { other_row };
            if target.cell(row, column) != target.cell(other_row, other_column) {
                target.toggle(row, column);
                target.toggle(other_row, other_column);
            }
        }
        let case = Case::new(case.start(), target).unwrap();
        let steps = check_plan(&case, naive::WIDE, level);
        prop_assert!(!on_a_line || steps <= case.wrong_cells());
    }

    #[test]
    fn any_settings_in_range_give_a_valid_plan(case in (1usize..=20).prop_flat_map(case), settings in any_settings(), level in any_level()) {
        check_plan(&case, settings, level);
    }

    #[test]
    fn a_beam_keeps_what_sorting_all_children_would(costs in prop::collection::vec(0..3000, 1..2000), margin in 0..4000, width in prop_oneof![1..4 * GROUP, 1..40 * GROUP]) {
        let table = Table { costs, margin };
        let mut beam = Beam::new(&table, 0, 0);
        for _ in 0..5 {
            let groups = groups(width).clamp(1, beam.layer().len());
            let mut expected = Vec::new();
            for group in 0..groups {
                let (mut kept, room) = (Vec::new(), (group..width).step_by(groups).count());
                let key = |&(cost, child): &(i32, usize)| (cost, (groups > 1).then_some(child));
                for child in beam.layer().iter().skip(group).step_by(groups).flat_map(|parent| table.children(parent.position)) {
                    let has_room = kept.get(room - 1).is_none_or(|last: &(i32, usize)| child.0 < last.0);
                    if has_room && kept.iter().all(|other| key(other) != key(&child)) {
                        kept.push(child);
                        kept.sort_by_key(key);
                        kept.truncate(room);
                    }
                }
                expected.extend(kept.iter().filter(|(cost, _)| *cost <= kept[0].0 + margin));
            }
            expected.sort_unstable();
            expected.dedup();
            beam.deepen(width, &Backwards);
            prop_assert_eq!(beam.layer().iter().map(|node| (node.cost, node.position)).collect::<Vec<_>>(), expected);
        }
    }
}
