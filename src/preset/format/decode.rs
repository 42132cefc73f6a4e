//! Feeds a TOML tree to serde, more strictly than the `toml` crate does and in words meant for users.
//! That one drops a fourth number after a vector's three, takes a list for a table and lets NaN through.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};
use toml::Value;

use crate::diagnostic::{Diagnostic, by_nearness};

pub fn decode<T: DeserializeOwned>(tree: &Value) -> Result<T, Fault> {
    T::deserialize(Node(tree))
}

/// What is wrong, and the keys that lead to it.
#[derive(Debug, thiserror::Error)]
#[error("{diagnostic}")]
pub struct Fault {
    pub keys: Vec<String>,
    pub diagnostic: Diagnostic,
}

impl Fault {
    pub fn under(mut self, key: impl ToString) -> Self {
        self.keys.insert(0, key.to_string());
        self
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { keys: Vec::new(), diagnostic }
    }
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Diagnostic::error(message.to_string()).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format!("the key `{key}` is missing"))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        unknown("key", key, known)
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        unknown("value", word, known)
    }
}

fn unknown(kind: &str, name: &str, known: &[&str]) -> Fault {
    // No known name is longer, and comparing a very long one would be slow.
    let name: String = name.chars().take(64).collect();
    let mut diagnostic = Diagnostic::error(format!("unknown {kind} `{name}`"));
    let nearest = by_nearness(&name, known.iter().copied());
    diagnostic.help.extend(nearest.first().map(|nearest| format!("the nearest known {kind} is `{nearest}`")));
    diagnostic.help(format!("the {kind}s here are {}", known.join(", "))).into()
}

#[derive(Clone, Copy)]
struct Node<'a>(&'a Value);

impl Node<'_> {
    fn expect<'de, V: Visitor<'de>>(self, fits: bool, expected: &str, visitor: V) -> Result<V::Value, Fault> {
        if fits { self.deserialize_any(visitor) } else { Err(self.mismatch(expected)) }
    }

    fn mismatch(self, expected: &str) -> Fault {
        let found = match self.0 {
            Value::String(_) => "text in quotes".to_owned(),
            Value::Array(list) if list.first().is_some_and(Value::is_table) => "a list of [[tables]]".to_owned(),
            Value::Array(list) => format!("a list of {}", list.len()),
            Value::Table(_) => "a [table]".to_owned(),
            other => other.to_string(),
        };
        Fault::custom(format!("expected {expected}, found {found}"))
    }

    fn whole<'de, V: Visitor<'de>>(self, min: i64, max: i64, visitor: V) -> Result<V::Value, Fault> {
        let float = self.0.as_float().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        match self.0.as_integer().or(float) {
            Some(number) if (min..=max).contains(&number) => visitor.visit_i64(number),
            Some(_) => Err(self.mismatch(&format!("a number from {min} to {max}"))),
            None => Err(self.mismatch("a whole number")),
        }
    }
}

/// Methods that accept one kind of node.
macro_rules! expecting {
    ($($($method:ident)+: $kind:pat => $words:literal,)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            self.expect(matches!(self.0, $kind), $words, visitor)
        }
    )+)*};
}

impl<'de> Deserializer<'de> for Node<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::Boolean(on) => visitor.visit_bool(*on),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) if (*number as f32).is_finite() => visitor.visit_f64(*number),
            Value::Float(_) => Err(Fault::custom("expected a finite number, within ±3.4e38")),
            Value::String(text) => visitor.visit_str(text),
            Value::Datetime(_) => Err(Fault::custom("presets hold no dates or times; text needs quotes")),
            Value::Array(list) => visitor.visit_seq(Elements(list.iter().enumerate())),
            Value::Table(table) => visitor.visit_map(Entries(table.iter().peekable())),
        }
    }

    expecting! {
        deserialize_bool: Value::Boolean(_) => "true or false",
        deserialize_f32 deserialize_f64: Value::Integer(_) | Value::Float(_) => "a number",
        deserialize_str deserialize_string: Value::String(_) => "text in quotes",
        deserialize_seq: Value::Array(_) => "a list, or [[tables]] in double brackets",
        deserialize_map: Value::Table(_) => "a [table]",
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.whole(0, u32::MAX.into(), visitor)
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.whole(i32::MIN.into(), i32::MAX.into(), visitor)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.whole(i64::MIN, i64::MAX, visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        let fits = self.0.as_array().is_some_and(|list| list.len() == length);
        self.expect(fits, &format!("a list of {length}"), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, words: &[&str], visitor: V) -> Result<V::Value, Fault> {
        let word = self.0.as_str().ok_or_else(|| self.mismatch(&format!("one of \"{}\"", words.join("\", \""))))?;
        visitor.visit_enum(StrDeserializer::new(&word.to_lowercase()))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 u8 u16 u64 char bytes byte_buf unit unit_struct newtype_struct identifier ignored_any
    }
}

struct Elements<'a>(std::iter::Enumerate<std::slice::Iter<'a, Value>>);

impl<'de> de::SeqAccess<'de> for Elements<'_> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        self.0.next().map(|(index, value)| seed.deserialize(Node(value)).map_err(|f| f.under(index))).transpose()
    }
}

struct Entries<'a>(std::iter::Peekable<toml::map::Iter<'a, String, Value>>);

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        let read = |key| seed.deserialize(StrDeserializer::<Fault>::new(key)).map_err(|fault| fault.under(key));
        self.0.peek().map(|(key, _)| key.as_str()).map(read).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, Fault> {
        let (key, value) = self.0.next().ok_or_else(|| Fault::custom("a value is missing"))?;
        seed.deserialize(Node(value)).map_err(|fault| fault.under(key))
    }
}
