//! The planner's two sets of settings, and the user's changes to them.

mod parse;
mod table;

use std::fmt;
use std::ops::RangeInclusive;

use gridlock_kernel::settings::Settings;
use gridlock_kernel::text::decode;

use crate::{Error, ErrorKind};
pub use parse::{ConfigError, find, value};
pub use table::{KEYS, Key, ReadBy, Values, WIDE};

/// The settings of a narrow search, and so of the timed program: those of `judge.toml`.
pub const NARROW: Values = include!(concat!(env!("OUT_DIR"), "/narrow.rs"));

/// Changes to the planner's weights and switches, by the keys of a config. Any values give a valid
/// plan. It prints as a config.
///
/// A key that is not set has the value that suits the search: narrow searches and wide ones each
/// have a set of their own.
///
/// ```
/// let mut heuristics = gridlock::Heuristics::read("anchors = 4")?;
/// heuristics.set("squares", 0)?;
/// assert_eq!((heuristics.get("anchors")?, heuristics.get("squares")?), (4, 0));
/// assert!(heuristics.set("squares", 2).is_err());
/// # Ok::<(), gridlock::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heuristics {
    #[doc(hidden)]
    pub given: Values<Option<i32>>,
}

impl Heuristics {
    /// Reads a config. Keys that it leaves out are not set.
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let text =
            decode(text.as_ref()).map_err(|cause| Error::new(ErrorKind::BadSetting, cause))?;
        Ok(Self { given: parse::read(&text)? })
    }

    /// The value of a key. For a key that is not set, this is its value in a narrow search.
    pub fn get(&self, key: &str) -> Result<i32, Error> {
        Ok(self.over(NARROW)[find(key)?])
    }

    /// The values that a key takes.
    pub fn range(key: &str) -> Result<RangeInclusive<i32>, Error> {
        let key = &KEYS[find(key)?];
        Ok(key.min..=key.max)
    }

    /// Changes a key to a value within its range.
    pub fn set(&mut self, key: &str, value: i32) -> Result<(), Error> {
        let place = find(key)?;
        self.given[place] = Some(parse::value(place, &value.to_string())?);
        Ok(())
    }

    /// The base, with these changes.
    #[doc(hidden)]
    pub fn over(&self, base: Values) -> Values {
        parse::overlay(base, self.given)
    }

    pub(crate) fn settings(&self, base: Values) -> Settings {
        Settings::from_values(self.over(base))
    }
}

impl Default for Heuristics {
    fn default() -> Self {
        Self { given: [None; _] }
    }
}

#[doc(hidden)]
impl From<Values> for Heuristics {
    fn from(values: Values) -> Self {
        Self { given: values.map(Some) }
    }
}

/// The config has each key that is set, under its help and its range.
impl fmt::Display for Heuristics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "version = {}", parse::VERSION)?;
        let mut heading = "";
        for (Key { name, group, help, min, max, .. }, value) in KEYS.iter().zip(self.given) {
            let Some(value) = value else { continue };
            if std::mem::replace(&mut heading, group) != *group {
                write!(out, "\n## {group}\n")?;
            }
            write!(out, "\n# {help} ({min} to {max})\n{name} = {value}\n")?;
        }
        Ok(())
    }
}

impl From<ConfigError> for Error {
    fn from(cause: ConfigError) -> Self {
        let error = Self::new(ErrorKind::BadSetting, &cause);
        if let ConfigError::Toml { line, .. } = cause { error.at(line, None) } else { error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_the_kernels_settings_in_order() {
        let names = KEYS.each_ref().map(|key| key.name.replace('-', "_"));
        assert_eq!(names, gridlock_kernel::settings::NAMES);
        assert!(KEYS.iter().all(|key| (key.min..=key.max).contains(&key.wide)));
    }

    #[test]
    fn every_former_key_of_a_stored_config_opens() {
        for (former, present) in table::FORMER_KEYS {
            let today = present.map_or(String::new(), |key| format!("{key} = 1"));
            let [stored, today] = [format!("{former} = 1"), today].map(Heuristics::read);
            assert_eq!(stored.unwrap(), today.unwrap());
            assert!(find(former).is_err());
        }
    }

    #[test]
    fn a_config_reads_back_and_a_bad_one_names_its_fault() {
        let typed = Heuristics::read("\u{FEFF}  Version = 1\r\nHalf_Turns = false\r\nslack = 2.0");
        assert_eq!(
            typed.as_ref().ok(),
            Heuristics::read("half-turns = 0\nslack = 2").ok().as_ref()
        );
        for heuristics in [typed.unwrap(), KEYS.each_ref().map(|key| key.min).into()] {
            assert_eq!(Heuristics::read(heuristics.to_string()).unwrap(), heuristics);
        }
        let faults = [
            ("slak = 1", "unknown key `slak`"),
            ("slack = 4", "`slack` must be a whole number from 0 to 3, not `4`"),
            ("hull-bits = nan", "`hull-bits` must be"),
            ("candidates = 0", "`candidates` must be"),
            ("slack = true", "`slack` must be"),
            ("box-bits = 1\nbox_bits = 2", "`box-bits` is given twice"),
            ("hope = 1\nscan-cutoff = 2", "`scan-cutoff` is given twice"),
            ("version = 2", "version `2` is unknown"),
            ("\nslack =", "line 2"),
        ];
        for (text, cause) in faults {
            let message = Heuristics::read(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
