use std::time::Duration;

use gridlock::generate::Generator;

use super::*;

/// The notes on the slower of two entries: whether it is within the noise, and whether it has too few
/// runs. Both take 20 steps on five cases, in these times and up to a fifth more.
fn notes(seconds: [f64; 2], runs: usize, random: &mut Generator) -> (bool, bool) {
    let entries = seconds.map(|seconds| {
        let case = |number: usize| CaseRuns {
            name: number.to_string(),
            run_steps: vec![20; runs],
            run_seconds: (0..runs)
                .map(|_| seconds * (1.0 + random.below(200) as f64 / 1e3))
                .collect(),
            ..CaseRuns::default()
        };
        EntryRuns { cases: (0..5).map(case).collect(), ..EntryRuns::default() }
    });
    let clock = Clock::Process { overhead: Duration::ZERO };
    let mut ranking = entries.each_ref().map(|entry| RankedEntry::of(entry, false, clock));
    rank(&mut ranking, clock);
    (ranking[1].within_noise_of.is_some(), ranking[1].too_few_runs)
}

#[test]
fn equal_entries_are_seldom_told_apart_and_a_tenth_more_time_always_is() {
    let mut random = Generator::from_seed(1);
    let mut told_apart = |slower: f64, runs: usize| {
        (0..200).filter(|_| !notes([slower, 1.0], runs, &mut random).0).count()
    };
    for runs in [3, 20, 60] {
        assert!(told_apart(1.0, runs) <= 20, "{runs}");
    }
    assert_eq!(told_apart(1.1, 20), 200);
}

#[test]
fn with_too_few_runs_only_the_cases_tell_entries_apart() {
    let too_few = |slower| notes([slower, 1.0], 2, &mut Generator::from_seed(1)).1;
    assert_eq!([1.0, 2.0].map(too_few), [true, false]);
}
