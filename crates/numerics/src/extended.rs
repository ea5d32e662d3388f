//! Serde adapters for numbers that may be infinite, which JSON would turn into `null`.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A number other than NaN. Text formats hold an infinite one as `"inf"` or `"-inf"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extended(pub f64);

impl Serialize for Extended {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() && self.0.is_infinite() {
            serializer.collect_str(&self.0)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Extended {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Number(f64),
            Text(String),
        }
        let value = if deserializer.is_human_readable() {
            match Written::deserialize(deserializer)? {
                Written::Number(number) => number,
                Written::Text(text) => text.parse().map_err(D::Error::custom)?,
            }
        } else {
            f64::deserialize(deserializer)?
        };
        if value.is_nan() {
            Err(D::Error::custom("expected a number, found NaN"))
        } else {
            Ok(Self(value))
        }
    }
}

/// Writes a vector of extended numbers, for `#[serde(with)]`.
pub fn serialize<S: Serializer>(values: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().copied().map(Extended))
}

/// Reads a vector of extended numbers, for `#[serde(with)]`.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
    Ok(Vec::<Extended>::deserialize(deserializer)?.into_iter().map(|value| value.0).collect())
}
