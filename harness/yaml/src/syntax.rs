//! The shapes that YAML values take, each with its position in the file.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, Location, Spanned};

use chromacheck_core::model::words;

const MAX_NESTING: usize = 32;
/// The limit on parser events, counted after aliases are expanded.
const MAX_EVENTS: usize = 1_000_000;

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place(usize, usize);

impl From<Location> for Place {
    fn from(location: Location) -> Self {
        Self(location.line().max(1) as usize, location.column().max(1) as usize)
    }
}

/// Something wrong in a case file.
#[derive(Debug)]
pub struct Mistake {
    pub place: Place,
    pub message: String,
}

pub type Checked<T> = Result<T, Mistake>;

impl Place {
    pub const START: Self = Self(1, 1);

    pub fn mistake(self, message: impl Display) -> Mistake {
        Mistake { place: self, message: format!("{message:#}") }
    }

    pub fn require(self, holds: bool, message: impl Display) -> Checked<()> {
        if holds { Ok(()) } else { Err(self.mistake(message)) }
    }
}

impl Mistake {
    /// Formats the mistake as an error that shows the source line, with a caret under the position.
    pub fn shown_in(&self, file: impl Display, text: &str) -> anyhow::Error {
        let Place(line, column) = self.place;
        let skipped = column.saturating_sub(120);
        let source: String = text.lines().nth(line - 1).unwrap_or_default().chars().skip(skipped).take(200).collect();
        let (gutter, indent) = (" ".repeat(line.to_string().len()), " ".repeat(column - 1 - skipped));
        anyhow::anyhow!("{file}:{line}:{column}: {}\n {line} | {source}\n {gutter} | {indent}^", self.message)
    }
}

/// Each document of a YAML file.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Checked<Vec<T>> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        leading_zero_numbers_as_strings: true,
        // Each of these is counted among the events, so none needs a lower limit of its own.
        budget: serde_saphyr::budget! {
            max_depth: MAX_NESTING,
            max_events: MAX_EVENTS,
            max_documents: MAX_EVENTS,
            max_nodes: MAX_EVENTS,
            max_aliases: MAX_EVENTS,
            max_anchors: MAX_EVENTS,
            max_merge_keys: MAX_EVENTS,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_EVENTS },
    };
    serde_saphyr::from_str_multiple_with_options(text, options).map_err(|error| {
        let place = error.location().map_or(Place::START, Place::from);
        match error.original_error() {
            Error::SerdeUnknownField { field, expected, .. } => {
                place.mistake(words::unknown("key", field, expected.iter().copied()))
            }
            Error::Budget { breach: BudgetBreach::Depth { .. }, .. } | Error::AliasReplayStackDepthExceeded { .. } => {
                place.mistake(format_args!("this nests deeper than the limit of {MAX_NESTING} levels"))
            }
            Error::Budget {
                breach: BudgetBreach::ScalarBytes { .. } | BudgetBreach::RecordedAnchorBytes { .. },
                ..
            } => place.mistake("with its aliases expanded, the file holds more than the limit of 64 MiB of text"),
            Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => place.mistake(format_args!(
                "with its aliases expanded, the file holds more than the limit of {MAX_EVENTS} keys, values and \
                 brackets: split it into several"
            )),
            other => {
                let message = other.render_with_formatter(&serde_saphyr::UserMessageFormatter);
                place.mistake(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
            }
        }
    })
}

/// A value and where it was written.
#[derive(Clone, Debug)]
pub struct At<T> {
    pub value: T,
    pub place: Place,
}

impl<T> std::ops::Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for At<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Spanned::deserialize(from).map(|spanned| Self { value: spanned.value, place: spanned.defined.into() })
    }
}

/// A scalar that `T` parses from its text.
#[derive(Clone, Copy, Debug)]
pub struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let typed = String::deserialize(from)?;
        let parsed = typed.parse().or_else(|error| typed.to_lowercase().parse().map_err(|_| error));
        parsed.map(Self).map_err(|error| de::Error::custom(format!("cannot use `{typed}`: {error}")))
    }
}

/// Whether a value was written singly or as a list. A scalar is passed to `One` as text.
enum Shape<One, List> {
    One(One),
    List(List),
}

impl<'de, One: Deserialize<'de>, List: Deserialize<'de>> Deserialize<'de> for Shape<One, List> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ByShape::<One, One, List, Self> { scalar: Self::One, map: Self::One, list: Self::List })
    }
}

/// A visitor that dispatches on scalar, mapping or list. Unlike an untagged enum, it keeps inner positions and errors.
struct ByShape<Scalar, Map, List, T> {
    scalar: fn(Scalar) -> T,
    map: fn(Map) -> T,
    list: fn(List) -> T,
}

macro_rules! visit_as_text {
    ($($visit:ident: $scalar:ty),+) => {$(
        fn $visit<E: de::Error>(self, scalar: $scalar) -> Result<T, E> {
            Scalar::deserialize(StrDeserializer::new(&scalar.to_string())).map(self.scalar)
        }
    )+};
}

impl<'de, Scalar: Deserialize<'de>, Map: Deserialize<'de>, List: Deserialize<'de>, T> Visitor<'de>
    for ByShape<Scalar, Map, List, T>
{
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    visit_as_text!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        Map::deserialize(MapAccessDeserializer::new(map)).map(self.map)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        List::deserialize(SeqAccessDeserializer::new(list)).map(self.list)
    }
}

/// One value, or a list of at least one.
#[derive(Clone, Debug)]
pub struct Many<T>(pub Vec<At<T>>);

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Many<T> {
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|item| &item.value)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match At::<Shape<T, Vec<At<T>>>>::deserialize(from)? {
            At { value: Shape::One(value), place } => Ok(Self(vec![At { value, place }])),
            At { value: Shape::List(list), .. } if list.is_empty() => {
                Err(de::Error::custom("the list is empty: give a value, or leave the key out"))
            }
            At { value: Shape::List(list), .. } => Ok(Self(list)),
        }
    }
}

/// A mapping, or a scalar that is short for one.
#[derive(Clone, Debug)]
pub struct OrShort<Short, T>(pub T, PhantomData<Short>);

/// The list type for positions where no list is allowed: deserialising it always fails.
enum NoList {}

impl<'de> Deserialize<'de> for NoList {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("a list cannot stand here: write a word or a mapping"))
    }
}

impl<'de, Short: Deserialize<'de>, T: Deserialize<'de> + From<Short>> Deserialize<'de> for OrShort<Short, T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let visitor = ByShape::<Short, T, NoList, T> { scalar: T::from, map: |map| map, list: |never| match never {} };
        from.deserialize_any(visitor).map(|value| Self(value, PhantomData))
    }
}

/// Arguments as a list, or as one string that is split at spaces outside quotes.
#[derive(Clone, Debug, Default)]
pub struct Arguments(pub Vec<String>);

impl<'de> Deserialize<'de> for Arguments {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match Shape::<String, Vec<String>>::deserialize(from)? {
            Shape::List(list) => Ok(Self(list)),
            Shape::One(line) => split_arguments(&line).map(Self).map_err(de::Error::custom),
        }
    }
}

/// Splits a command line at spaces outside quotes.
pub fn split_arguments(line: &str) -> Result<Vec<String>, &'static str> {
    // A backslash is part of a Windows path far more often than it is an escape.
    let words = shell_words::split(&line.replace('\\', "\0")).map_err(|_| "a quote in the flags is never closed")?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

macro_rules! described_as {
    ($name:ident $(<$($parameter:ident),+>)?, $generator:ident => $schema:expr) => {
        impl$(<$($parameter: JsonSchema),+>)? JsonSchema for $name$(<$($parameter),+>)? {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

described_as!(At<T>, schemas => schemas.subschema_for::<T>());
described_as!(Parsed<T>, schemas => schemas.subschema_for::<T>());
described_as!(Many<T>, schemas => {
    let one = schemas.subschema_for::<T>();
    json_schema!({"anyOf": [one, {"type": "array", "items": one, "minItems": 1}]})
});
described_as!(OrShort<Short, T>, schemas => json_schema!({"anyOf": [schemas.subschema_for::<Short>(), schemas.subschema_for::<T>()]}));
described_as!(Arguments, _schemas => json_schema!({"type": ["string", "array"], "items": {"type": ["string", "number"]}}));
