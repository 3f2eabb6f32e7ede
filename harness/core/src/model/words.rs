//! Keyword enums: each variant has one spelling that is printed, and aliases that users may type.

use itertools::Itertools;

pub trait Word: Copy + PartialEq + 'static {
    /// The noun for this kind of keyword in error messages.
    const KIND: &'static str;
    const ALL: &'static [Self];
    /// Words that are no misspelling and still not valid, each with the reason.
    const REFUSED: &'static [(&'static str, &'static str)] = &[];

    /// The printed spelling first, then the aliases.
    fn spellings(self) -> &'static [&'static str];

    fn name(self) -> &'static str {
        self.spellings()[0]
    }

    fn parse(typed: &str) -> Result<Self, String> {
        if let Some((_, reason)) = Self::REFUSED.iter().find(|(word, _)| fold(word).eq(fold(typed))) {
            return Err((*reason).to_owned());
        }
        let spelt = |same: &dyn Fn(&str) -> bool| {
            let mut all = Self::ALL.iter().copied();
            all.find(|word| word.spellings().iter().any(|spelling| same(spelling)))
        };
        spelt(&|spelling| spelling == typed)
            .or_else(|| spelt(&|spelling| fold(spelling).eq(fold(typed))))
            .ok_or_else(|| unknown(Self::KIND, typed, Self::ALL.iter().map(|word| word.name())))
    }
}

/// Letter case and punctuation carry no meaning: `BT.709` is `bt709`.
fn fold(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|c| !matches!(c, '-' | '_' | '.' | ' ')).map(|c| c.to_ascii_lowercase())
}

/// The valid word that is fewest edits from what was typed, unless none is close.
pub fn nearest<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = fold(typed).take(100).collect();
    valid
        .into_iter()
        .map(|word| (strsim::damerau_levenshtein(&typed, &fold(word).collect::<String>()), word))
        .filter(|(edits, word)| *edits <= word.len().max(typed.len()).div_ceil(2))
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, word)| word)
}

/// The message for a word that is not in its set.
pub fn unknown<'a>(kind: &str, typed: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid: Vec<&str> = valid.into_iter().collect();
    let guess = nearest(typed, valid.iter().copied())
        .map(|word| format!("; did you mean `{word}`?"))
        .unwrap_or_else(|| ".".to_owned());
    format!("unknown {kind} `{typed}`{guess} Valid: {}", valid.iter().join(", "))
}

/// Declares an enum whose members are words, as `Variant = "printed" | "alias"`.
#[macro_export]
macro_rules! words {
    ($(#[$meta:meta])* $vis:vis enum $name:ident as $kind:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $($spelling:literal)|+,)+
    } $(refusing $refused:expr)?) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $crate::model::words::Word for $name {
            const KIND: &'static str = $kind;
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            $(const REFUSED: &'static [(&'static str, &'static str)] = &$refused;)?

            fn spellings(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$($spelling),+],)+
                }
            }
        }

        $crate::model::words::word_traits!($name);
    };
}

/// Prints, parses, stores and describes a [`Word`] by its spellings.
#[macro_export]
macro_rules! word_traits {
    ($name:ident) => {
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::model::words::Word::name(*self))
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(typed: &str) -> Result<Self, String> {
                $crate::model::words::Word::parse(typed)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $crate::model::words::schema::<Self>()
            }
        }

        $crate::model::words::stored_as_text!($name);
    };
}

/// Stores a type as its `Display` and reads it with its `FromStr`.
#[macro_export]
macro_rules! stored_as_text {
    ($name:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let typed = <String as serde::Deserialize>::deserialize(from)?;
                typed.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

pub use crate::{stored_as_text, word_traits, words};

/// The JSON schema: the spellings for completion, and a pattern for the cases and punctuation that also parse.
pub fn schema<W: Word>() -> schemars::Schema {
    let spellings = || W::ALL.iter().flat_map(|word| word.spellings());
    let loosely = |spelling: &&str| fold(spelling).map(|c| format!("[{c}{}]", c.to_ascii_uppercase())).join("[-_. ]*");
    schemars::json_schema!({"type": "string", "anyOf": [
        {"enum": spellings().collect::<Vec<_>>()},
        {"pattern": format!("^({})$", spellings().map(loosely).join("|"))},
    ]})
}
