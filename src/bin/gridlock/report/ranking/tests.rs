use super::*;
use crate::report::figures::{Clock, Run};

/// An entry's scores, from the seconds of each run on each case.
fn scores(cases: impl IntoIterator<Item = Vec<f64>>) -> Vec<Score> {
    let score = |seconds: Vec<f64>| Score {
        case: String::new(),
        plan: None,
        runs: seconds.into_iter().map(|seconds| Run { steps: 20, seconds }).collect(),
        clock: Clock::Process { overhead: Default::default() },
        peak: 1,
    };
    cases.into_iter().map(score).collect()
}

#[test]
fn the_figure_that_is_ranked_is_the_one_that_is_tested() {
    let steady = |seconds: f64| vec![seconds, seconds * 1.01, seconds * 0.99, seconds];
    // The second is a little quicker on most cases, and far slower on one.
    let (first, second) =
        (scores([1.0; 5].map(steady)), scores([0.9, 0.9, 0.9, 0.9, 30.0].map(steady)));
    assert_eq!(gap(&first, &second), Gap::Clear);
    assert_eq!(gap(&scores([vec![0.01]]), &scores([vec![6.7]])), Gap::TooFewRuns);
    assert_eq!(gap(&scores([vec![2.0; 20]]), &scores([[1.0, 3.5].repeat(10)])), Gap::Noise);
}

#[test]
fn identical_entries_are_told_apart_in_about_one_ranking_in_twenty() {
    let mut random = Generator::from_seed(1);
    for (cases, runs) in [(1, 3), (1, 20), (3, 1), (10, 2), (3, 4), (5, 7)] {
        // Most runs are close together, and some stall.
        let mut time = |_| 1.0 + random.below(1000) as f64 / [1e4, 1e4, 1e4, 5e2][random.below(4)];
        let mut entry = || scores((0..cases).map(|_| (0..runs).map(&mut time).collect()));
        let mut is_told_apart = |_: &usize| {
            let (one, other) = (entry(), entry());
            let total = |all: &[Score]| all.iter().map(|case| case.figures().score).sum::<f64>();
            Gap::Clear
                == if total(&one) < total(&other) { gap(&one, &other) } else { gap(&other, &one) }
        };
        assert!((0..200).filter(&mut is_told_apart).count() <= 14, "{cases} cases, {runs} runs");
    }
}
