//! Means and medians, with 95% confidence intervals where there are samples enough for one.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal, StudentsT};

/// The chance that the truth lies beyond one end of a 95% interval.
pub const TAIL: f64 = 0.025;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    /// The count of samples, if there are several and all are equal. Such samples give no interval.
    alike: Option<usize>,
}

pub fn mean(samples: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        samples.into_iter().fold((0.0, 0.0), |(sum, count), sample| (sum + sample, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

pub fn median(mut samples: Vec<f64>) -> Option<f64> {
    samples.sort_by(f64::total_cmp);
    let last = samples.len().checked_sub(1)?;
    Some((samples[last / 2] + samples[last.div_ceil(2)]) / 2.0)
}

pub fn differences(ours: &[f64], theirs: &[f64]) -> Vec<f64> {
    ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs).collect()
}

/// How many standard errors lie between the middle of Student's distribution and a tail of this chance.
fn student(freedom: f64, tail: f64) -> Option<f64> {
    // The library's search for the quantile goes astray at some large counts, where this series is exact enough.
    let normal = Normal::standard().inverse_cdf(1.0 - tail);
    if freedom > 200.0 {
        return Some(normal + (normal.powi(3) + normal) / (4.0 * freedom));
    }
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(1.0 - tail))
}

/// The sample variance, which needs at least two values.
fn variance(samples: &[f64]) -> f64 {
    let middle = mean(samples.iter().copied()).unwrap_or_default();
    samples.iter().map(|sample| (sample - middle).powi(2)).sum::<f64>()
        / (samples.len() as f64 - 1.0)
}

impl Estimate {
    /// The mean with Student's interval, which has the chance `tail` beyond each end. The interval
    /// needs two samples that differ.
    pub fn mean(samples: &[f64], tail: f64) -> Option<Self> {
        let (value, count) = (mean(samples.iter().copied())?, samples.len());
        let alike =
            Some(count).filter(|_| count > 1 && samples.iter().all(|&sample| sample == samples[0]));
        let interval =
            student(count as f64 - 1.0, tail).filter(|_| alike.is_none()).map(|errors| {
                let margin = errors * (variance(samples) / count as f64).sqrt();
                (value - margin, value + margin)
            });
        Some(Self { value, interval, alike })
    }

    /// The median with an interval that runs between two of the samples, and so assumes nothing of
    /// their distribution. The interval needs six samples.
    pub fn median(samples: &[f64]) -> Option<Self> {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let below = Binomial::new(0.5, sorted.len() as u64).ok()?;
        let outside = (0..last).take_while(|&count| below.cdf(count as u64) <= TAIL).last();
        let interval = outside.map(|outside| (sorted[outside], sorted[last - outside]));
        Some(Self { value: median(sorted)?, interval, alike: None })
    }

    /// The mean of `ours - theirs` over the same cases.
    pub fn paired(ours: &[f64], theirs: &[f64]) -> Option<Self> {
        Self::mean(&differences(ours, theirs), TAIL)
    }

    /// The mean of `ours - theirs`, in per cent of the mean of `theirs`, unless that mean is 0.
    pub fn paired_percent(ours: &[f64], theirs: &[f64]) -> Option<Self> {
        let factor = 100.0 / mean(theirs.iter().copied()).filter(|&base| base > 0.0)?;
        let Self { value, interval, alike } = Self::paired(ours, theirs)?;
        let interval = interval.map(|(low, high)| (low * factor, high * factor));
        Some(Self { value: value * factor, interval, alike })
    }

    /// True if a difference could well be 0. This is the one test of noise, for `check`, `bench`,
    /// `eval` and `tune`. Without an interval, six equal samples are too many for chance.
    pub fn is_noise(self) -> bool {
        let (low, high) = self.interval.unwrap_or((self.value, self.value));
        self.interval.is_none() && self.alike < Some(6) || low <= 0.0 && 0.0 <= high
    }

    pub fn is_clearly_negative(self) -> bool {
        self.value < 0.0 && !self.is_noise()
    }

    /// The value, and the ends of its interval.
    pub fn parts(estimate: Option<Self>) -> [Option<f64>; 3] {
        let (low, high) = estimate.and_then(|estimate| estimate.interval).unzip();
        [estimate.map(|estimate| estimate.value), low, high]
    }
}

/// An estimate prints as a difference: its sign, its margin, and a word if it is within the noise.
impl std::fmt::Display for Estimate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let noise = if self.is_noise() { " (within the noise)" } else { "" };
        write!(out, "{:+.2} ", self.value)?;
        match (self.interval, self.alike) {
            (Some((_, high)), _) => write!(out, "± {:.2}{noise}", high - self.value),
            (_, Some(count @ 6..)) => write!(out, "(the same on all {count} cases)"),
            _ => write!(out, "(too few cases for an interval)"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_has_students_interval_from_two_samples() {
        let estimate = Estimate::mean(&[1.0, 2.0, 3.0, 4.0, 5.0], TAIL).unwrap();
        assert_eq!(estimate.value, 3.0);
        assert!((estimate.interval.unwrap().1 - 4.963).abs() < 1e-3);
        let alone = Estimate::mean(&[7.0], TAIL).unwrap();
        assert_eq!(alone.to_string(), "+7.00 (too few cases for an interval)");
        assert_eq!(
            (Estimate::mean(&[], TAIL), Estimate::paired_percent(&[0.0], &[0.0])),
            (None, None)
        );
        let many: Vec<_> = (0..1_000_000).map(|index| f64::from(index % 2)).collect();
        let (_, high) = Estimate::mean(&many, TAIL).unwrap().interval.unwrap();
        assert!(((high - 0.5) / 0.0005 - 1.96).abs() < 1e-3);
    }

    #[test]
    fn equal_samples_give_no_interval() {
        let [two, six] = [2, 6].map(|count| Estimate::mean(&vec![-1.0; count], TAIL).unwrap());
        assert_eq!(two.to_string(), "-1.00 (too few cases for an interval)");
        assert_eq!(six.to_string(), "-1.00 (the same on all 6 cases)");
        assert!(two.is_noise() && six.is_clearly_negative());
    }

    #[test]
    fn students_quantile_falls_steadily_to_the_normal_one() {
        let counts = (1..400).chain((400..3_000_000).step_by(997));
        let errors: Vec<_> = counts.map(|count| student(count.into(), TAIL).unwrap()).collect();
        assert!(errors.is_sorted_by(|more, less| more >= less));
        assert!((errors[errors.len() - 1] - 1.95996).abs() < 1e-4);
    }

    #[test]
    fn the_median_has_the_binomial_interval_from_six_samples() {
        let ranks = |count| {
            Estimate::median(&(1..=count).rev().map(f64::from).collect::<Vec<_>>()).unwrap()
        };
        assert_eq!(ranks(100), Estimate { value: 50.5, interval: Some((40.0, 61.0)), alike: None });
        assert_eq!(ranks(20), Estimate { value: 10.5, interval: Some((6.0, 15.0)), alike: None });
        assert_eq!(ranks(6), Estimate { value: 3.5, interval: Some((1.0, 6.0)), alike: None });
        assert_eq!(ranks(5), Estimate { value: 3.0, interval: None, alike: None });
    }
}
