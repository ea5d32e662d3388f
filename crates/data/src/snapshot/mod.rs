//! Reading what any release has saved through serde.
//!
//! A [`Layout`] starts with the version of its form, and that is also the version of whatever holds
//! it. Formats 1 and 2 had none. Where a format names its fields, as JSON and CBOR do, or counts them,
//! the fields themselves tell those two apart. In postcard both are tried. Elsewhere format 2 is
//! taken, unless the type is asked for as a [`Format1`].

mod layout;
mod packed;
mod postcard;
mod schema;

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};

use crate::Result;

#[cfg(doc)]
use crate::Layout;

/// The version that is written.
const LATEST: u32 = 3;

/// A type whose saved form has changed between releases.
pub trait Snapshot: Sized {
    /// The name of the type.
    const NAME: &str;
    /// The names of its fields in the latest form.
    const FIELDS: &[&str];
    /// The number of its fields in format 1.
    const FIRST_FIELDS: usize;

    /// Reads any version from a format that names its fields.
    ///
    /// # Errors
    ///
    /// If they do not make a valid value.
    fn from_names<'de, D: Deserializer<'de>>(saved: D) -> Result<Self, D::Error>;

    /// Reads fields in their order, and gives their version too.
    ///
    /// # Errors
    ///
    /// As [`Self::from_names`].
    fn from_fields<'de, A: SeqAccess<'de>>(fields: Fields<A>) -> Result<(Self, u32), A::Error>;

    /// What `Deserialize` does for such a type.
    ///
    /// # Errors
    ///
    /// As [`Self::from_names`].
    fn open<'de, D: Deserializer<'de>>(saved: D) -> Result<Self, D::Error> {
        if postcard::is_format_of::<D>() {
            postcard::open(saved)
        } else {
            Ok(Seed::new(2).deserialize(saved)?.0)
        }
    }
}

/// A value that was saved by format 1, the first release, in a format without field names.
///
/// Such bytes do not say how long they are. So this is needed in bincode, and in postcard where other
/// data follows. Elsewhere the type itself opens them.
///
/// ```
/// use regretless_data::{Layout, snapshot::Format1};
///
/// let two_default_layouts = [0; 22];
/// let [Format1(first), _]: [Format1<Layout>; 2] = postcard::from_bytes(&two_default_layouts)?;
/// assert_eq!(first, Layout::new());
/// # Ok::<(), postcard::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format1<T>(pub T);

impl<'de, T: Snapshot> Deserialize<'de> for Format1<T> {
    fn deserialize<D: Deserializer<'de>>(saved: D) -> Result<Self, D::Error> {
        Ok(Self(Seed::new(1).deserialize(saved)?.0))
    }
}

/// The fields of a [`Snapshot`], in their order.
#[derive(Debug)]
pub struct Fields<A> {
    fields: A,
    /// The version, unless the fields state one.
    assumed: u32,
}

impl<'de, A: SeqAccess<'de>> Fields<A> {
    /// The next field.
    ///
    /// # Errors
    ///
    /// If there is none, or it is not a `T`.
    pub fn field<T: Deserialize<'de>>(&mut self) -> Result<T, A::Error> {
        self.seeded(PhantomData)
    }

    /// The next field if it `is_saved` in this version, and otherwise the default.
    ///
    /// # Errors
    ///
    /// As [`Self::field`].
    pub fn field_if<T: Deserialize<'de> + Default>(
        &mut self,
        is_saved: bool,
    ) -> Result<T, A::Error> {
        if is_saved { self.field() } else { Ok(T::default()) }
    }

    /// The next field, which is a snapshot itself, and its version.
    ///
    /// # Errors
    ///
    /// As [`Self::field`].
    pub fn snapshot<T: Snapshot>(&mut self) -> Result<(T, u32), A::Error> {
        self.seeded(Seed::new(self.assumed))
    }

    fn seeded<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.fields.next_element_seed(seed)?.ok_or_else(|| de::Error::custom("a field is missing"))
    }
}

/// Reads a snapshot that is of the `assumed` version, unless it shows its own.
struct Seed<T> {
    assumed: u32,
    value: PhantomData<T>,
}

impl<T> Seed<T> {
    fn new(assumed: u32) -> Self {
        Self { assumed, value: PhantomData }
    }
}

impl<'de, T: Snapshot> DeserializeSeed<'de> for Seed<T> {
    type Value = (T, u32);

    fn deserialize<D: Deserializer<'de>>(self, saved: D) -> Result<(T, u32), D::Error> {
        saved.deserialize_struct(T::NAME, T::FIELDS, self)
    }
}

impl<'de, T: Snapshot> Visitor<'de> for Seed<T> {
    type Value = (T, u32);

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "struct {}", T::NAME)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<(T, u32), A::Error> {
        Ok((T::from_names(MapAccessDeserializer::new(fields))?, LATEST))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<(T, u32), A::Error> {
        let assumed = if fields.size_hint() == Some(T::FIRST_FIELDS) { 1 } else { self.assumed };
        T::from_fields(Fields { fields, assumed })
    }
}
