//! The rungs that prove a plan shortest. Each goes on from where the last one stopped.

use std::time::Duration;

use gridlock_kernel::peel::tile::position::Position;

use super::Limit;
use super::best::Best;
use super::meet::Meet;
use super::peeler::BACKEND;
use super::resources::Resources;
use crate::Case;

#[derive(Default)]
pub struct Prover {
    meet: Option<Meet>,
    /// What has ended the proof for good.
    pub limit: Option<Limit>,
}

impl Prover {
    /// Meets in the middle, for as long as each further depth should take at most `patience`.
    pub fn prove(
        &mut self,
        case: &Case,
        patience: Duration,
        resources: &mut Resources,
        best: &mut Best,
    ) {
        let Resources { deadline, memory, pool } = resources;
        let Some(position) = Position::of(case.boards()) else {
            self.limit = Some(Limit::Size);
            return;
        };
        if best.is_proven() || deadline.is_due() || self.limit.is_some() {
            return;
        }
        let meet = self.meet.get_or_insert_with(|| Meet::new(position, case.size(), *BACKEND));
        while !best.is_proven() && !deadline.is_due() {
            let work = meet.forecast(1);
            // Without a time limit, the plan must not depend on the count of threads.
            let threads = deadline.at.map_or(1, |_| pool.count_for(work.min(patience)));
            if meet.forecast(threads) > patience {
                break;
            }
            match pool.run(work, || meet.deepen(memory.limit, *deadline)) {
                Ok(plan) => plan.into_iter().for_each(|plan| best.offer(plan)),
                Err(limit) => {
                    (self.meet, self.limit, memory.held) = (None, Some(limit), 0);
                    return;
                }
            }
            deadline.timer.count(work.as_nanos() as u64);
            best.raise_bound(meet.at_least);
        }
        memory.held = meet.bytes();
    }
}
