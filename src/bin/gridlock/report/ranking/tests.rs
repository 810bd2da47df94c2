use gridlock::generate::Generator;

use super::*;

/// Entries of 20 steps on five cases, whose runs take these times and up to a fifth more.
fn ranked(seconds: [f64; 2], runs: usize, random: &mut Generator) -> Ranking {
    let mut entry = |seconds: f64| {
        let mut case = |number: usize| CaseScore {
            name: number.to_string(),
            run_steps: vec![20; runs],
            run_seconds: (0..runs)
                .map(|_| seconds * (1.0 + random.below(200) as f64 / 1e3))
                .collect(),
            ..CaseScore::default()
        };
        Standing {
            verdict: "opened".into(),
            cases: (0..5).map(&mut case).collect(),
            ..Standing::default()
        }
    };
    let mut ranking = Ranking { ranking: seconds.map(&mut entry).into(), ..Ranking::default() };
    ranking.settle();
    ranking
}

#[test]
fn equal_entries_are_seldom_told_apart_and_a_tenth_more_time_always_is() {
    let mut random = Generator::from_seed(1);
    let mut told_apart = |slower: f64, runs: usize| {
        let is_clear =
            |_: &u32| ranked([slower, 1.0], runs, &mut random).ranking[1].within_noise_of.is_none();
        (0..200).filter(is_clear).count()
    };
    for runs in [3, 20, 60] {
        assert!(told_apart(1.0, runs) <= 20, "{runs}");
    }
    assert_eq!(told_apart(1.1, 20), 200);
}

#[test]
fn with_too_few_runs_only_the_cases_tell_entries_apart() {
    let too_few =
        |slower| ranked([slower, 1.0], 2, &mut Generator::from_seed(1)).ranking[1].too_few_runs;
    assert_eq!([1.0, 2.0].map(too_few), [true, false]);
}
