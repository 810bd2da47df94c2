//! Moves all the open settings downhill at once, by simultaneous perturbation (SPSA).
//!
//! A *nudge* moves each setting by its stride, up or down at random. Each case is planned with a
//! nudge of its own, and with the opposite one. Over many cases, the other settings' parts in the
//! difference cancel, which leaves the slope of each.

use anyhow::Result;
use gridlock::config::{KEYS, Key, Values};
use gridlock::generate::Generator;
use gridlock::{Case, Search};

use super::job::Aim;
use crate::measure::figures::{Clock, Figures, Sample};
use crate::trials::Trials;

/// One step of the descent is measured on this many cases.
pub const BATCH: usize = 256;
/// At first, a setting moves this many strides for each unit of relative difference on a case.
const RATE: f64 = 0.06;
/// At a fixed width, one case in this many also times the settings against the start.
const TIMED_ONE_IN: usize = 8;
/// The settings are kept quicker than the start by this share, since the measure of time is noisy.
const TIME_MARGIN: f64 = 0.02;
/// The share of an excess of time that one step takes back.
const CORRECTION: f64 = 0.25;

/// How far a setting may drift beyond its range. Under half a unit, it is still tried inside now and then.
const OVERHANG: f64 = 0.4;
/// A nudge shrinks from a whole stride to this share of one. A long nudge finds the best value on
/// average over its reach, which may not be the best single value.
const LAST_REACH: f64 = 0.5;

pub struct Descent<'a> {
    aim: &'a Aim,
    start: Values,
    /// Each open key's place in the table, and its value now.
    centre: Vec<(usize, f64)>,
}

/// How far a key is nudged. A switch is nudged by half of its range, and so can settle on one side.
fn stride(key: &Key) -> f64 {
    let is_a_switch = key.max - key.min < 4;
    if is_a_switch { 0.5 } else { key.stride.into() }
}

/// The difference of two values, divided by their mean.
fn relative([one, other]: [f64; 2]) -> f64 {
    if one == other { 0.0 } else { 2.0 * (one - other) / (one + other) }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

impl<'a> Descent<'a> {
    /// A descent that begins at the values `from`. The keys that are not open keep the values of
    /// `start`.
    pub fn new(aim: &'a Aim, start: Values, from: Values) -> Self {
        let centre = aim.open().into_iter().map(|place| (place, from[place].into())).collect();
        Self { aim, start, centre }
    }

    pub fn champion(&self) -> Values {
        self.rounded(|_, _| 0.5)
    }

    /// The settings, with an offset added to each open one before it is rounded down.
    fn rounded(&self, mut offset: impl FnMut(usize, &Key) -> f64) -> Values {
        let mut values = self.start;
        for (index, &(place, value)) in self.centre.iter().enumerate() {
            let key = &KEYS[place];
            values[place] = ((value + offset(index, key)).floor() as i32).clamp(key.min, key.max);
        }
        values
    }

    /// For each open key, a direction of 1 or -1, and a fraction that rounds its value up with the
    /// right chance.
    fn nudge(&self, seed: u64) -> Vec<[f64; 2]> {
        let mut random = Generator::from_seed(!seed);
        let mut draw = |_| [[1.0, -1.0][random.below(2)], random.below(1024) as f64 / 1024.0];
        self.centre.iter().map(&mut draw).collect()
    }

    /// Takes one step, on a batch of cases whose seeds count up from the given one. `pace` falls from 1
    /// to 0 over a tuning, so that the noise dies down. If `is_due` cuts the batch short, the step is
    /// shorter.
    pub fn step(
        &mut self,
        trials: &Trials,
        (first_seed, case): (u64, impl Fn(u64) -> Result<Case> + Sync),
        pace: f64,
        is_due: impl Fn() -> bool,
    ) -> Result<()> {
        let reach = LAST_REACH + (1.0 - LAST_REACH) * pace;
        let heat = |number: usize| {
            let seed = first_seed + number as u64;
            let (nudge, case) = (self.nudge(seed), case(seed)?);
            let mut field = Vec::from([1.0, -1.0].map(|way| {
                self.rounded(|index, key| {
                    way * nudge[index][0] * stride(key) * reach + nudge[index][1]
                })
            }));
            if self.aim.beam.is_some() && number.is_multiple_of(TIMED_ONE_IN) {
                field.extend([self.champion(), self.start]);
            }
            let search = |values: Values| Search::new(self.aim.effort()).heuristics(values.into());
            Ok(field.into_iter().map(|values| (search(values), case.clone())).collect())
        };
        let tried = trials.run(BATCH, heat, |_| is_due())?;
        let clock = Clock::Planning { overhead: self.aim.overhead };
        // For each open key, this sums how much a figure rises, relatively, from the key's lower nudge
        // to its higher one.
        let slopes = |figure: fn(Figures) -> f64| {
            let mut sums = vec![0.0; self.centre.len()];
            for (number, runs) in &tried {
                let rise =
                    relative([0, 1].map(|side| figure(Figures::of_case(&[runs[side]], clock))));
                let nudge = self.nudge(first_seed + *number as u64);
                sums.iter_mut().zip(nudge).for_each(|(sum, [sign, _])| *sum += sign * rise);
            }
            sums
        };
        let objective: fn(Figures) -> f64 =
            if self.aim.beam.is_some() { |all| all.steps } else { |all| all.score };
        let mut moves = Vec::from_iter(slopes(objective).iter().map(|sum| -RATE * pace * sum));
        if self.aim.beam.is_some() && tried.len() == BATCH {
            let timed = |place| tried.iter().filter_map(move |(_, runs)| runs.get(place));
            let excess =
                relative([2, 3].map(|place| timed(place).map(|run: &Sample| run.seconds).sum()));
            let slowing =
                slopes(|all| all.seconds).into_iter().map(|sum| sum / (2 * BATCH) as f64 / reach);
            keep_within_time(&mut moves, &Vec::from_iter(slowing), excess);
        }
        for ((place, value), strides) in self.centre.iter_mut().zip(moves) {
            let (key, stride) = (&KEYS[*place], stride(&KEYS[*place]));
            let [least, most] = [f64::from(key.min) - OVERHANG, f64::from(key.max) + OVERHANG];
            *value = (*value + strides.clamp(-1.0, 1.0) * stride).clamp(least, most);
        }
        Ok(())
    }
}

/// Removes from a step's `moves` whatever would leave the settings slower than the start. `slowing` is
/// the share of time that a stride of each key adds, and `excess` is the share by which the settings
/// are slower now.
fn keep_within_time(moves: &mut [f64], slowing: &[f64], excess: f64) {
    /// Slopes of time that are smaller than this are mostly noise, and are not followed far.
    const FLAT: f64 = 0.02;
    let too_slow = (dot(moves, slowing) + CORRECTION * (excess + TIME_MARGIN)).max(0.0);
    let back = too_slow / dot(slowing, slowing).max(FLAT * FLAT);
    moves.iter_mut().zip(slowing).for_each(|(strides, slowing)| *strides -= back * slowing);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_may_spend_only_the_time_that_it_saves() {
        let kept = |mut moves: [f64; 2], excess: f64| {
            keep_within_time(&mut moves, &[0.1, 0.0], excess - TIME_MARGIN);
            moves.map(|strides| (strides * 1e6).round() / 1e6)
        };
        assert_eq!(kept([1.0, 1.0], 0.0), [0.0, 1.0]);
        assert_eq!(kept([-1.0, 1.0], 0.0), [-1.0, 1.0]);
        assert_eq!(kept([1.0, 1.0], -1.0), [1.0, 1.0]);
        assert_eq!(kept([0.0, 0.0], 0.4), [-1.0, 0.0]);
    }
}
