//! The learner's saved forms: a module for each version, and the choice between them.
//!
//! The first version had no number. So a form with named fields is told by its keys, and one
//! without by its first string: version 1 starts with the name of a loss, and later ones with their
//! number.

mod table;
mod v1;
mod v2;
mod v3;
mod validity;

use std::fmt;

use regretless_geometry::{Error, Result};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use self::validity::check;
use crate::{AutoLearner, SoftmaxLearner};

const VERSION: &str = "3";
/// The version that has no [`v3::LongRun`].
const SECOND_VERSION: &str = "2";

#[derive(Serialize, Deserialize)]
struct Format {
    version: String,
}

impl Serialize for AutoLearner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Versioned<'a> {
            format: Format,
            state: v2::State<'a>,
            long_run: v3::LongRun<'a>,
        }
        Versioned {
            format: Format { version: VERSION.into() },
            state: self.into(),
            long_run: v3::LongRun::of(self),
        }
        .serialize(serializer)
    }
}

impl Serialize for SoftmaxLearner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.inner.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AutoLearner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(deserializer, false)
    }
}

impl<'de> Deserialize<'de> for SoftmaxLearner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(deserializer, true).map(Self::around)
    }
}

fn load<'de, D: Deserializer<'de>>(
    deserializer: D,
    softmax: bool,
) -> Result<AutoLearner, D::Error> {
    const FIELDS: &[&str] = &["format", "state", "long_run", "course", "mixer", "lanes", "coupled"];
    let learner = deserializer.deserialize_struct("AutoLearner", FIELDS, AnyVersion)?;
    require(learner.ensemble.settings.softmax == softmax).map_err(de::Error::custom)?;
    Ok(learner)
}

struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = AutoLearner;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the state of an untuned learner")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<AutoLearner, A::Error> {
        #[derive(Deserialize)]
        struct Fields {
            #[serde(default, deserialize_with = "present")]
            format: Option<Format>,
            #[serde(default, deserialize_with = "present")]
            state: Option<v2::State<'static>>,
            #[serde(default, deserialize_with = "present")]
            long_run: Option<v3::LongRun<'static>>,
            #[serde(default, deserialize_with = "present")]
            course: Option<v1::Course>,
            #[serde(default, deserialize_with = "present")]
            mixer: Option<v1::Mixer>,
            #[serde(default, deserialize_with = "present")]
            lanes: Option<v1::Lanes>,
            coupled: Option<v1::Coupled>,
        }
        match Fields::deserialize(MapAccessDeserializer::new(fields))? {
            Fields { format: Some(format), state: Some(state), long_run, .. }
                if format.version == if long_run.is_some() { VERSION } else { SECOND_VERSION } =>
            {
                state.restore(long_run.unwrap_or_default())
            }
            Fields {
                course: Some(course),
                mixer: Some(mixer),
                lanes: Some(lanes),
                coupled,
                ..
            } => v1::State { course, mixer, lanes, coupled }.try_into(),
            _ => Err(Error::Incompatible("the untuned learner was saved in an unknown format")),
        }
        .map_err(de::Error::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<AutoLearner, A::Error> {
        let fields = &mut fields;
        match next(fields)? {
            Head::Current => next::<_, v2::State<'_>>(fields)?.restore(next(fields)?),
            Head::Second => next::<_, v2::State<'_>>(fields)?.restore(v3::LongRun::default()),
            Head::First(course) => {
                let (mixer, lanes, coupled) = (next(fields)?, next(fields)?, next(fields)?);
                v1::State { course, mixer, lanes, coupled }.try_into()
            }
        }
        .map_err(de::Error::custom)
    }
}

/// The first field of a form that does not name its fields.
enum Head {
    First(v1::Course),
    Second,
    Current,
}

impl<'de> Deserialize<'de> for Head {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &["loss", "intercept", "base", "spreads", "rows", "total_weight"];
        deserializer.deserialize_struct("Course", FIELDS, AnyHead)
    }
}

struct AnyHead;

impl<'de> Visitor<'de> for AnyHead {
    type Value = Head;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a format version or a loss")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Head, A::Error> {
        let fields = &mut fields;
        let first: String = next(fields)?;
        match &*first {
            VERSION => return Ok(Head::Current),
            SECOND_VERSION => return Ok(Head::Second),
            _ => {}
        }
        Ok(Head::First(v1::Course {
            loss: first.parse().map_err(de::Error::custom)?,
            intercept: next(fields)?,
            base: next(fields)?,
            spreads: next(fields)?,
            rows: next(fields)?,
            total_weight: next(fields)?,
        }))
    }
}

fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| de::Error::custom("the saved learner is cut short"))
}

/// Reads a field that only some versions have, and that none wrote as an option.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

fn require(holds: bool) -> Result<()> {
    let fault = Error::Incompatible("the saved state of the untuned learner is not valid");
    if holds { Ok(()) } else { Err(fault) }
}

fn within(value: f64, least: f64, most: f64) -> bool {
    (least..=most).contains(&value)
}
