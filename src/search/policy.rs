//! The model of steps against effort, and the width that it says scores best.

use std::time::Duration;

/// A beam of width `w` needs `FLOOR + (1 - FLOOR) / (1 + SLOPE × log2 w)` of the greedy plan's
/// steps. Fitted on judge-shaped cases; see `docs/planner.md`.
const FLOOR: f64 = 0.55;
const SLOPE: f64 = 0.16;

fn share_of_greedy(width: usize) -> f64 {
    FLOOR + (1.0 - FLOOR) / (1.0 + SLOPE * (width as f64).log2())
}

/// What this run's greedy plan showed of the case and the machine.
#[derive(Clone, Copy)]
pub struct Speed {
    pub steps: usize,
    /// The cells in the box at the start.
    pub cells: usize,
    /// One thread's time to expand a position.
    pub node_time: Duration,
}

impl Speed {
    pub fn expected_steps(&self, width: usize) -> f64 {
        self.steps as f64 * share_of_greedy(width)
    }

    /// One thread's time for a beam.
    pub fn work(&self, width: usize) -> Duration {
        self.node_time.mul_f64(self.expected_steps(width) * width as f64)
    }

    /// The depths that a beam of about this width should allow time for, when its box has so many
    /// cells. The last takes next to none. Some time is always held back for one more.
    pub fn depths_for(&self, cells: usize, width: usize) -> f64 {
        let steps = self.expected_steps(width.max(64)) * cells as f64 / self.cells as f64;
        (steps - 1.5).max(1.5)
    }

    /// The width, up to `widest`, with the least expected steps × (`spent` + the beam's wall time).
    /// Width 1 is the greedy plan, which is already paid for.
    pub fn best_width(
        &self,
        spent: Duration,
        widest: usize,
        threads: impl Fn(Duration) -> usize,
    ) -> usize {
        let score = |width| {
            let work = if width > 1 { self.work(width) } else { Duration::ZERO };
            self.expected_steps(width) * (spent + work / threads(work) as u32).as_secs_f64()
        };
        let widths = std::iter::successors(Some(1usize), |width| Some(width + width.div_ceil(4)));
        let (mut best, mut best_score) = (1, score(1));
        for width in widths.skip(1).take_while(|&width| width <= widest) {
            match score(width) {
                score if score < best_score => (best, best_score) = (width, score),
                score if score > 1.2 * best_score => break,
                _ => {}
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPEED: Speed = Speed { steps: 22, cells: 256, node_time: Duration::from_micros(10) };

    #[test]
    fn a_slower_clock_buys_a_wider_beam() {
        let width = |millis| SPEED.best_width(Duration::from_millis(millis), usize::MAX, |_| 2);
        assert_eq!(width(1), 1);
        assert!((10..400).contains(&width(200)), "{}", width(200));
        assert!(width(2000) > 3 * width(200));
    }

    #[test]
    fn memory_caps_the_width() {
        assert!(SPEED.best_width(Duration::from_secs(100), 50, |_| 2) <= 50);
    }
}
