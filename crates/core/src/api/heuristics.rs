use std::fmt;
use std::ops::RangeInclusive;

use gridlock_kernel::heuristics::{self, SETTINGS};

use super::Error;
use gridlock_config as config;

/// The planner's weights and switches, by the keys that `gridlock solve --help` lists. Any values
/// give a valid plan. It prints as a config.
///
/// ```
/// let mut heuristics = gridlock::Heuristics::read("anchors = 4")?;
/// heuristics.set("squares", 0)?;
/// assert_eq!((heuristics.get("anchors")?, heuristics.get("squares")?), (4, 0));
/// assert!(heuristics.set("squares", 2).is_err());
/// # Ok::<(), gridlock::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heuristics(pub(crate) heuristics::Heuristics);

impl Heuristics {
    /// Reads a config. Keys that it leaves out keep their defaults.
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        config::read(text.as_ref()).map(Self).map_err(Error::of_config)
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Result<i32, Error> {
        Ok(self.0.values()[config::find(key).map_err(Error::of_config)?])
    }

    /// The values that a key takes.
    pub fn range(key: &str) -> Result<RangeInclusive<i32>, Error> {
        let setting = &SETTINGS[config::find(key).map_err(Error::of_config)?];
        Ok(setting.min..=setting.max)
    }

    /// Changes a key to a value within its range.
    pub fn set(&mut self, key: &str, value: i32) -> Result<(), Error> {
        let index = config::find(key).map_err(Error::of_config)?;
        let value =
            config::value(&SETTINGS[index], &value.to_string()).map_err(Error::of_config)?;
        self.0 = self.0.with(index, value);
        Ok(())
    }
}

impl fmt::Display for Heuristics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&config::write(&self.0))
    }
}
