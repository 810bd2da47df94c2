//! The one schedule: on each case, rounds in which every entry runs once, in a new order.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridlock::generate::Generator;

use super::stopwatch::{Stopwatch, Timing};
use crate::cases::NamedCase;

/// When no count of rounds is given, the rounds go on for about this long for each entry, within the
/// counts of `USUAL_ROUNDS`.
const USUAL_TIME: Duration = Duration::from_secs(2);
pub const USUAL_ROUNDS: RangeInclusive<u32> = 3..=200;

/// One entry's run in one round.
#[derive(Clone, Copy)]
pub struct Turn {
    /// The entry's place in the list of entries.
    pub place: usize,
    pub round: u32,
}

/// Takes the runs on a case as they finish.
pub trait Ledger {
    /// The run for this turn, if there is one already.
    fn kept(&self, _: Turn) -> Option<&Timing> {
        None
    }

    /// Takes a finished run. `output` is the plan, or what the command that failed printed.
    fn add(&mut self, turn: Turn, timing: Timing, output: &[u8]) -> Result<()>;

    /// Hears that another round is finished.
    fn end_round(&mut self) {}
}

/// Makes the runs on a case that the ledger lacks. An entry that fails is done with that case.
pub fn run(
    stopwatch: &mut Stopwatch,
    case: &NamedCase,
    rounds: Option<u32>,
    ledger: &mut impl Ledger,
) -> Result<()> {
    let seed = u128::from_be_bytes(md5::compute(&case.text).0) as u64;
    let (mut shuffler, count) = (Generator::from_seed(seed), stopwatch.entries.len());
    let mut remaining = Vec::from_iter(0..count);
    // The builds come first, so that they take none of the rounds' time.
    for place in (0..count).filter(|&place| ledger.kept(Turn { place, round: 0 }).is_none()) {
        stopwatch.make_ready(place, case)?;
    }
    let began = Instant::now();
    for round in 0..rounds.unwrap_or(*USUAL_ROUNDS.end()) {
        let is_late = began.elapsed() > USUAL_TIME * count as u32;
        if rounds.is_none() && round >= *USUAL_ROUNDS.start() && is_late {
            break;
        }
        let mut waiting = std::mem::take(&mut remaining);
        while !waiting.is_empty() {
            let turn = Turn { place: waiting.swap_remove(shuffler.below(waiting.len())), round };
            let steps = match ledger.kept(turn) {
                Some(kept) => kept.outcome.steps(),
                None => {
                    let (timing, output) = stopwatch.time(turn.place, case)?;
                    let steps = timing.outcome.steps();
                    ledger.add(turn, timing, &output).map(|()| steps)?
                }
            };
            remaining.extend(steps.and(Some(turn.place)));
        }
        ledger.end_round();
    }
    Ok(())
}
