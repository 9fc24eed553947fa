//! The values that go into statements, and the typed rows that come out.
//!
//! A row fills a struct's fields by name, as `sqlx::FromRow` would. That cannot read the schema's
//! booleans and unsigned counts, which are `BIGINT` in PostgreSQL.

use gridjudge_problem::Verdict;
use serde::de::value::{Error, MapDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use crate::model::{
    ChallengeId, ClarificationId, Kind, Moment, ProblemId, RejudgeId, Result, SetId, SiteError,
    SubmissionId, Ticket, UserId, internal,
};

/// Each column's name and value.
pub(super) type Row = Vec<(String, Value)>;

#[derive(Clone, Debug)]
pub(super) enum Value {
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

/// The value of a column of bytes.
pub(super) struct Bytes(pub Vec<u8>);

impl<'de> serde::Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        struct Take;
        impl Visitor<'_> for Take {
            type Value = Bytes;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("bytes")
            }

            fn visit_byte_buf<E>(self, bytes: Vec<u8>) -> Result<Bytes, E> {
                Ok(Bytes(bytes))
            }
        }
        value.deserialize_byte_buf(Take)
    }
}

macro_rules! values {
    ($($type:ty => $variant:ident($convert:expr)),* $(,)?) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Some(value).into()
            }
        }

        impl From<Option<$type>> for Value {
            fn from(value: Option<$type>) -> Self {
                Self::$variant(value.map($convert))
            }
        }
    )*};
}

values! {
    i64 => Integer(|number| number),
    u64 => Integer(|number| i64::try_from(number).unwrap_or(i64::MAX)),
    usize => Integer(|number| number as i64),
    UserId => Integer(|id| id.0),
    SubmissionId => Integer(|id| id.0),
    RejudgeId => Integer(|id| id.0),
    ClarificationId => Integer(|id| id.0),
    Ticket => Integer(|id| id.0),
    ChallengeId => Integer(|id| id.0),
    Kind => Text(|kind| kind.name().to_owned()),
    Verdict => Text(|verdict| verdict.to_string()),
    bool => Integer(i64::from),
    Moment => Integer(|moment| moment.0),
    &ProblemId => Text(|id| id.0.clone()),
    &SetId => Text(|id| id.0.clone()),
    &[u8] => Bytes(<[u8]>::to_vec),
    f64 => Real(|number| number),
    // PostgreSQL refuses a NUL in a text.
    &str => Text(|text| text.replace('\0', "\u{fffd}")),
}

pub(super) fn typed<T: DeserializeOwned>(rows: Vec<Row>) -> Result<Vec<T>> {
    let read = |row: Row| T::deserialize(MapDeserializer::new(row.into_iter()));
    rows.into_iter().map(|row| read(row).map_err(unreadable)).collect()
}

pub(super) fn only_column<T: DeserializeOwned>(rows: Vec<Row>) -> Result<Vec<T>> {
    rows.into_iter().flatten().map(|(_, value)| T::deserialize(value).map_err(unreadable)).collect()
}

fn unreadable(error: Error) -> SiteError {
    internal(format!("a stored value cannot be read: {error}"))
}

impl Value {
    pub fn is_null(&self) -> bool {
        matches!(
            self,
            Self::Integer(None) | Self::Real(None) | Self::Text(None) | Self::Bytes(None)
        )
    }
}

impl IntoDeserializer<'_> for Value {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Value {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Integer(Some(number)) => visitor.visit_i64(number),
            Self::Real(Some(number)) => visitor.visit_f64(number),
            Self::Text(Some(text)) => visitor.visit_string(text),
            Self::Bytes(Some(bytes)) => visitor.visit_byte_buf(bytes),
            _ => visitor.visit_unit(),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(<i64 as serde::Deserialize>::deserialize(self)? != 0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(<String as serde::Deserialize>::deserialize(self)?.into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
