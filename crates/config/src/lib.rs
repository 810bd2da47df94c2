//! The table of heuristics as text: config files, and single values from flags.
//!
//! **This crate is internal** to `gridlock`. It stands alone so that the build can read `judge.toml`.

use std::fmt::Write;

use gridlock_kernel::heuristics::{Heuristics, SETTINGS, Setting};

use gridlock_kernel::text::{Quote, decode, is_blank, lines};

/// The version of the config format. A file that states none has this first one.
const VERSION: i64 = 1;

/// No config comes near this, and it keeps the TOML parser's memory small.
const LARGEST: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("a config is at most 1 MiB")]
    TooLarge,
    #[error("line {line}: {cause}; write each setting as `key = value`")]
    Toml { line: usize, cause: String },
    #[error("config version {0} is unknown; this release reads version {VERSION}")]
    Version(Quote),
    #[error("unknown key {0}; `gridlock solve --print-config` lists the keys")]
    UnknownKey(Quote),
    #[error("`{0}` is given twice")]
    Twice(String),
    #[error("`{key}` must be a whole number from {min} to {max}, not {value}")]
    Value { key: String, min: i32, max: i32, value: Quote },
}

/// A setting's name as a flag or a key.
pub fn key(setting: &Setting) -> String {
    setting.name.replace('_', "-")
}

/// The place in the table of the setting with this key, or this former key, in any spelling.
pub fn find(key: &str) -> Result<usize, ConfigError> {
    let name = key.trim().to_ascii_lowercase().replace('-', "_");
    SETTINGS
        .iter()
        .position(|setting| setting.name == name || setting.former_name == Some(&name))
        .ok_or_else(|| ConfigError::UnknownKey(Quote::new(key)))
}

/// Reads one value. A switch also takes `true` and `false`.
pub fn value(setting: &Setting, text: &str) -> Result<i32, ConfigError> {
    let Setting { min, max, .. } = *setting;
    let number = match text.to_ascii_lowercase().parse::<bool>() {
        Ok(on) if (min, max) == (0, 1) => Some(f64::from(on)),
        _ => text.trim().parse::<f64>().ok(),
    };
    let number = number.filter(|number| {
        number.fract() == 0.0 && (f64::from(min)..=f64::from(max)).contains(number)
    });
    number.map(|number| number as i32).ok_or_else(|| ConfigError::Value {
        key: key(setting),
        min,
        max,
        value: Quote::new(text),
    })
}

/// Reads a config. Keys that it leaves out keep their defaults.
pub fn read(bytes: &[u8]) -> Result<Heuristics, ConfigError> {
    Ok(overlay(Heuristics::DEFAULT, &read_given(bytes)?))
}

/// A value for some of the settings, in the order of the table.
pub type Given = [Option<i32>; SETTINGS.len()];

/// The base, with the given values in the place of its own.
pub fn overlay(base: Heuristics, given: &Given) -> Heuristics {
    let values = base.values();
    Heuristics::from_values(std::array::from_fn(|index| given[index].unwrap_or(values[index])))
}

/// The values that a config states.
pub fn read_given(bytes: &[u8]) -> Result<Given, ConfigError> {
    if bytes.len() > LARGEST {
        return Err(ConfigError::TooLarge);
    }
    let text = decode(bytes);
    let table: toml::Table = text.parse().or_else(|_| read_as_typed(&text))?;
    let as_text = |value: &toml::Value| match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => number.to_string(),
        toml::Value::Boolean(switch) => switch.to_string(),
        other => other.type_str().to_owned(),
    };
    let mut given = [None; SETTINGS.len()];
    let (versions, entries): (Vec<_>, Vec<_>) =
        table.iter().partition(|(name, _)| name.eq_ignore_ascii_case("version"));
    if let Some(version) = versions
        .iter()
        .map(|(_, version)| as_text(version))
        .find(|version| version.parse() != Ok(VERSION as f64))
    {
        return Err(ConfigError::Version(Quote::new(&version)));
    }
    for (name, entry) in entries {
        let index = find(name)?;
        if given[index].replace(value(&SETTINGS[index], &as_text(entry))?).is_some() {
            return Err(ConfigError::Twice(key(&SETTINGS[index])));
        }
    }
    Ok(given)
}

/// What people type and paste that is not TOML: Markdown fences, `FALSE`, odd blanks and line ends.
fn read_as_typed(text: &str) -> Result<toml::Table, ConfigError> {
    let setting = |line: &str| {
        let line = if line.trim_start().starts_with("```") { "" } else { line };
        line.split('#').next().unwrap_or_default().replace(is_blank, " ").to_lowercase() + "\n"
    };
    let settings: String = lines(text).map(setting).collect();
    settings.parse().map_err(|error: toml::de::Error| {
        let before = &settings.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let source = Quote::new(lines(text).nth(line - 1).unwrap_or_default());
        ConfigError::Toml { line, cause: format!("{source}: {}", error.message().escape_debug()) }
    })
}

/// A config with every key, each under its help and range.
pub fn write(heuristics: &Heuristics) -> String {
    let mut text = format!("version = {VERSION}\n");
    let mut group = "";
    for (setting, value) in SETTINGS.iter().zip(heuristics.values()) {
        if std::mem::replace(&mut group, setting.group) != setting.group {
            let _ = write!(text, "\n## {group}\n");
        }
        let Setting { help, min, max, .. } = setting;
        let _ = write!(text, "\n# {help} ({min} to {max})\n{} = {value}\n", key(setting));
    }
    text
}
