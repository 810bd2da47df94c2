//! Holds a tuning's winner against its start, and says which of them is written.

use super::job::Aim;
use crate::measure::figures::{Clock, Figures};
use crate::measure::statistics::Estimate;
use crate::report::Block;
use crate::report::export::plain;
use crate::report::table::{Audience, Columns, or_blank};
use crate::trials::{Tried, summary};

/// The winner against the start, on unseen cases of one kind.
pub struct Comparison {
    kind: String,
    cases: usize,
    /// The winner's means, and the start's.
    means: [Figures; 2],
    /// By how many per cent the winner's steps, planning time and score are higher.
    percents: [Option<Estimate>; 3],
}

impl Comparison {
    pub fn new(kind: String, tried: &[Tried], clock: Clock) -> Option<Self> {
        let [winner, start] = [0, 1].map(|place| summary(tried, place, clock));
        let figures: [fn(&Figures) -> f64; 3] =
            [|all| all.steps, |all| all.seconds, |all| all.score];
        let percents = figures.map(|figure| winner.percent_over(&start, figure));
        let means = [winner.figures()?, start.figures()?];
        Some(Self { kind, cases: tried.len(), means, percents })
    }

    /// Says why the winner is a gain, or as an error why it is not.
    pub fn gain(&self, aim: &Aim) -> Result<&'static str, &'static str> {
        let [steps, time, score] = self.percents;
        let is_lower =
            |percent: Option<Estimate>| percent.is_some_and(Estimate::is_clearly_negative);
        match aim.beam {
            None if is_lower(score) => Ok("its score is lower"),
            None => Err("its score is not clearly lower"),
            Some(_) if !is_lower(steps) => Err("its steps are not clearly fewer"),
            Some(_) if is_higher(time) || self.means[0].score > self.means[1].score => {
                Err("it plans for longer")
            }
            Some(_) => Ok("it takes fewer steps in no more time"),
        }
    }
}

fn is_higher(percent: Option<Estimate>) -> bool {
    percent.is_some_and(|percent| percent.value > 0.0 && !percent.is_noise())
}

/// A row for each kind of case, and a sentence for each other family on which the winner lost.
pub fn report(comparisons: &[Comparison]) -> String {
    let change = |row: &Comparison, figure: fn(Figures) -> f64, places: usize| {
        let [winner, start] = row.means.map(figure);
        Some(format!("{start:.places$} → {winner:.places$}"))
    };
    let table = Columns::new(comparisons, Audience::People)
        .our_text("unseen cases of", |row| row.kind.clone())
        .number("cases", |row| Some(row.cases))
        .number("steps", |row| change(row, |all| all.steps, 2))
        .number("plan ms", |row| change(row, |all| all.seconds * 1e3, 3))
        .number("steps × s", |row| change(row, |all| all.score, 6))
        .our_text("score, %", |row| or_blank(row.percents[2]));
    let worse = comparisons.iter().skip(1).filter(|row| is_higher(row.percents[2]));
    let warning =
        |row: &Comparison| format!("The winner is worse than the start on `{}`.\n", row.kind);
    plain(&[Block::Table(table.table())]) + &worse.map(warning).collect::<String>()
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;
    use std::time::Duration;

    use super::*;
    use crate::measure::figures::Sample;

    /// A comparison with a start that takes 20 steps in 0.2 ms.
    fn against_the_start(kind: &str, steps: usize, seconds: f64) -> Comparison {
        let heat =
            |number| (number, vec![Sample { steps, seconds }, Sample { steps: 20, seconds: 2e-4 }]);
        let clock = Clock::Planning { overhead: Duration::from_millis(2) };
        Comparison::new(kind.into(), &Vec::from_iter((0..10).map(heat)), clock).unwrap()
    }

    #[test]
    fn at_a_width_fewer_steps_are_a_gain_only_in_no_more_time() {
        let gains = |steps, seconds| {
            [0, 10].map(|width| {
                let (overhead, keys, start) = Default::default();
                let aim = Aim { overhead, beam: NonZero::new(width), keys, start };
                against_the_start("random", steps, seconds).gain(&aim).is_ok()
            })
        };
        assert_eq!(gains(19, 2e-4), [true, true]);
        assert_eq!(gains(19, 2.2e-4), [true, false]);
        assert_eq!(gains(20, 1e-4), [true, false]);
        assert_eq!(gains(17, 44e-4), [false, false]);
    }

    #[test]
    fn a_loss_on_another_family_is_said_plainly() {
        let rows = [("block", 19), ("random", 21), ("blobs", 20)];
        let text = report(&rows.map(|(kind, steps)| against_the_start(kind, steps, 2e-4)));
        assert!(text.ends_with("\nThe winner is worse than the start on `random`.\n"), "{text}");
        assert_eq!(text.matches("worse").count(), 1);
    }
}
