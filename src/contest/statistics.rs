//! Means and medians, with 95% confidence intervals.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Student's interval. One sample gives an unbounded one, and none gives no estimate.
    pub fn mean(samples: &[f64]) -> Option<Self> {
        let count = samples.len() as f64;
        let value = samples.iter().sum::<f64>() / count;
        let margin = match samples.len() {
            0 => return None,
            1 => f64::INFINITY,
            length => {
                let variance = samples.iter().map(|sample| (sample - value).powi(2)).sum::<f64>()
                    / (count - 1.0);
                student(length - 1) * (variance / count).sqrt()
            }
        };
        Some(Self { value, low: value - margin, high: value + margin })
    }

    /// The interval runs between two of the samples, so it assumes nothing of their distribution.
    /// With under six samples it is their whole range, and less sure than 95%.
    pub fn median(samples: &[f64]) -> Option<Self> {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let count = sorted.len() as f64;
        let outside = ((count - 1.0) / 2.0 - 0.98 * count.sqrt()).max(0.0) as usize;
        let value = (sorted[last / 2] + sorted[last.div_ceil(2)]) / 2.0;
        Some(Self { value, low: sorted[outside], high: sorted[last - outside] })
    }

    /// The mean of `ours - theirs` over the same cases.
    pub fn paired(ours: &[f64], theirs: &[f64]) -> Option<Self> {
        Self::mean(&ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs).collect::<Vec<_>>())
    }

    /// Whether a difference could well be 0.
    pub fn is_noise(self) -> bool {
        self.low <= 0.0 && 0.0 <= self.high
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { value: self.value * factor, low: self.low * factor, high: self.high * factor }
    }
}

/// As a difference: its sign, its margin, and a word if it is within the noise.
impl std::fmt::Display for Estimate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let noise = if self.is_noise() { " (within the noise)" } else { "" };
        write!(out, "{:+.2} ± {:.2}{noise}", self.value, self.high - self.value)
    }
}

/// The 97.5th percentile of Student's t: from a table while few, and then by its series.
fn student(degrees: usize) -> f64 {
    let few = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365];
    let inverse = 1.0 / degrees as f64;
    few.get(degrees - 1)
        .copied()
        .unwrap_or(1.96 + inverse * (2.372 + inverse * (2.823 + inverse * 2.556)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_has_students_interval() {
        let estimate = Estimate::mean(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
        assert_eq!(estimate.value, 3.0);
        assert!((estimate.high - 4.963).abs() < 1e-3);
        for (degrees, published) in [(8, 2.306), (10, 2.228), (30, 2.042), (120, 1.980)] {
            assert!((student(degrees) - published).abs() < 2e-3, "{degrees}");
        }
        assert!(Estimate::mean(&[7.0]).unwrap().is_noise());
        assert_eq!(Estimate::mean(&[]), None);
    }

    #[test]
    fn the_median_has_the_binomial_interval() {
        let ranks = |count| {
            Estimate::median(&(1..=count).rev().map(f64::from).collect::<Vec<_>>()).unwrap()
        };
        assert_eq!(ranks(100), Estimate { value: 50.5, low: 40.0, high: 61.0 });
        assert_eq!(ranks(20), Estimate { value: 10.5, low: 6.0, high: 15.0 });
        assert_eq!(ranks(3), Estimate { value: 2.0, low: 1.0, high: 3.0 });
    }
}
