//! Reads configs, and single keys and values. The build uses this file too, for `judge.toml`.

use std::collections::BTreeMap;

use super::table::{FORMER_KEYS, KEYS, Key, Values};

/// The version of the config format. A file that states none has this first one.
pub const VERSION: i32 = 1;

/// A config may have this many bytes. None comes near that, and the limit keeps the TOML parser's
/// memory small.
const LARGEST: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("a config is at most 1 MiB")]
    TooLarge,
    #[error("line {line}: {}; write each setting as `key = value`", cause.escape_debug())]
    Toml { line: usize, cause: String },
    #[error("config version `{}` is unknown; this release reads version {VERSION}", shown(.0))]
    Version(String),
    #[error("unknown key `{}`", shown(.0))]
    UnknownKey(String),
    #[error("`{0}` is given twice")]
    Twice(&'static str),
    #[error("`{}` must be a whole number from {} to {}, not `{}`", .0.name, .0.min, .0.max, shown(.1))]
    Value(&'static Key, String),
}

/// The user's text, short and without control characters.
fn shown(text: &str) -> String {
    text.escape_debug().take(60).collect()
}

/// A key's name may have any letter case, and `_` for `-`.
fn as_in_the_table(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace('_', "-")
}

/// A key's place in the table.
pub fn find(name: &str) -> Result<usize, ConfigError> {
    let wanted = as_in_the_table(name);
    KEYS.iter().position(|key| key.name == wanted).ok_or(ConfigError::UnknownKey(name.into()))
}

/// Reads a value of the key at this place. A switch also takes `true` and `false`.
pub fn value(place: usize, text: &str) -> Result<i32, ConfigError> {
    let key = &KEYS[place];
    let number = match text.to_ascii_lowercase().parse::<bool>() {
        Ok(on) if (key.min, key.max) == (0, 1) => Some(f64::from(on)),
        _ => text.trim().parse::<f64>().ok(),
    };
    let range = f64::from(key.min)..=f64::from(key.max);
    let number = number.filter(|number| number.fract() == 0.0 && range.contains(number));
    number.map(|number| number as i32).ok_or(ConfigError::Value(key, text.into()))
}

/// The values that a config states.
pub fn read(text: &str) -> Result<Values<Option<i32>>, ConfigError> {
    if text.len() > LARGEST {
        return Err(ConfigError::TooLarge);
    }
    let entries: BTreeMap<String, toml::Value> = toml::from_str(text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        ConfigError::Toml { line, cause: error.message().into() }
    })?;
    let (versions, entries): (Vec<_>, Vec<_>) =
        entries.iter().partition(|(name, _)| as_in_the_table(name) == "version");
    let mut versions = versions.iter().map(|(_, version)| as_text(version));
    if let Some(version) = versions.find(|version| *version != VERSION.to_string()) {
        return Err(ConfigError::Version(version));
    }
    let mut given = [None; _];
    for (name, entry) in entries {
        let former = FORMER_KEYS.iter().find(|(former, _)| *former == as_in_the_table(name));
        let Some(name) = former.map_or(Some(&**name), |&(_, present)| present) else { continue };
        let place = find(name)?;
        if given[place].replace(value(place, &as_text(entry))?).is_some() {
            return Err(ConfigError::Twice(KEYS[place].name));
        }
    }
    Ok(given)
}

fn as_text(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => number.to_string(),
        toml::Value::Boolean(switch) => switch.to_string(),
        other => other.type_str().to_owned(),
    }
}

/// The base, with the given values in the place of its own.
pub fn overlay(base: Values, given: Values<Option<i32>>) -> Values {
    std::array::from_fn(|place| given[place].unwrap_or(base[place]))
}
