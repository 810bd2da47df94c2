//! The best plan so far, and what is proven about the shortest.

use gridlock_kernel::step::Step;

use super::Monitor;

/// A plan within this many steps of the proven bound is worth a try at a proof. Each depth of a proof
/// costs far more than the last.
const NEAR_PROOF: usize = 3;

pub struct Best<'a> {
    monitor: &'a Monitor,
    /// The best plan's steps in the order in which they were planned, or `None` before the first plan.
    pub plan: Option<Vec<Step>>,
    /// It is proven that no plan has fewer steps than this.
    pub at_least: usize,
}

impl<'a> Best<'a> {
    pub fn new(at_least: usize, monitor: &'a Monitor) -> Self {
        monitor.begin(at_least);
        Self { monitor, plan: None, at_least }
    }

    pub fn steps(&self) -> usize {
        self.plan.as_ref().map_or(usize::MAX, Vec::len)
    }

    pub fn is_proven(&self) -> bool {
        self.steps() == self.at_least
    }

    pub fn is_near_proof(&self) -> bool {
        self.steps() <= self.at_least + NEAR_PROOF
    }

    /// A plan as short as the best takes its place, which gives restarts new ground.
    pub fn offer(&mut self, plan: Vec<Step>) {
        if plan.len() <= self.steps() {
            self.monitor.found(plan.len());
            self.plan = Some(plan);
        }
    }

    pub fn raise_bound(&mut self, at_least: usize) {
        self.at_least = self.at_least.max(at_least);
        self.monitor.proved(at_least);
    }
}
