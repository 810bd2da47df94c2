//! Reads JSON that someone else may have written, strictly and within the memory that we have.

use std::collections::HashSet;
use std::fmt;

use anyhow::{Result, ensure};
use gridlock_kernel::text::Quote;
use serde::de::{DeserializeOwned, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// About the most bytes that a value and an object take in memory, with the copies that checking makes.
const VALUE_BYTES: usize = 160;
const OBJECT_BYTES: usize = 2048;

/// An object may have this many keys, which is ten times the cases that can be sealed at once.
const MOST_KEYS: usize = 1_000_000;

/// Refuses a key that an object has twice, since readers differ on which of the two counts. A first
/// pass that keeps nothing finds those, and how much memory the second will need.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let Weight(bytes) = serde_json::from_str(text)?;
    let mut room = Vec::<u8>::new();
    let fits = room.try_reserve_exact(bytes + 2 * text.len()).is_ok();
    // Without this, the compiler may drop the request and assume that it succeeds.
    drop(std::hint::black_box(room));
    ensure!(
        fits,
        "reading it would take about {} MiB of memory, which the system does not give",
        bytes >> 20
    );
    Ok(serde_json::from_str(text)?)
}

/// The bytes that a value will take once it is read.
struct Weight(usize);

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Self(VALUE_BYTES))
    }
}

/// A weight visits a value by adding what that holds to itself.
impl<'de> Visitor<'de> for Weight {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any JSON")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        let mut keys = HashSet::new();
        while let Some(key) = object.next_key::<String>()? {
            if keys.len() == MOST_KEYS {
                return Err(A::Error::custom(format!("an object has over {MOST_KEYS} keys")));
            } else if let Some(key) = keys.replace(key) {
                return Err(A::Error::custom(format!(
                    "the key {} is there twice",
                    Quote::new(&key)
                )));
            }
            self.0 += VALUE_BYTES + object.next_value::<Self>()?.0;
        }
        Ok(Self(self.0 + OBJECT_BYTES))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(Self(bytes)) = list.next_element()? {
            self.0 += bytes;
        }
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }
}
