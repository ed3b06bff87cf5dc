//! Describes our values under ACE's names, and compares them with what ACE read.

use glam::{Quat, Vec2, Vec3};
use portalspace_base::{CellId, Frame, Guid, Position, RecordId};
use portalspace_dat::{Colour, Table};
use serde_json::{Value, json};

pub(crate) trait Ace {
    fn ace(&self) -> Value;
}

/// A JSON object from `Name: value` pairs.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        serde_json::Value::Object(serde_json::Map::from_iter([
            $((stringify!($key).to_owned(), $crate::ace::Ace::ace(&$value))),*
        ]))
    };
}

macro_rules! describe {
    ($s:ident; $($type:ty { $($fields:tt)* })*) => {
        convert! { $s; $($type => object!($($fields)*),)* }
    };
}

macro_rules! convert {
    ($s:ident; $($type:ty => $value:expr,)*) => {$(
        impl $crate::ace::Ace for $type {
            fn ace(&self) -> serde_json::Value {
                let $s = self;
                $value
            }
        }
    )*};
}

/// Stands for a hash table's size hint. It is no field of ours, and re-encoding checks it.
pub(crate) const BUCKETS: &str = "<buckets>";

convert! { s;
    u8 => json!(s), u16 => json!(s), i16 => json!(s), u32 => json!(s), i32 => json!(s),
    u64 => json!(s), usize => json!(s), f32 => json!(f64::from(*s)), f64 => json!(s),
    bool => json!(s), char => json!(s), &str => json!(s), String => json!(s), Value => s.clone(),
    RecordId => json!(s.0), CellId => json!(s.0), Guid => json!(s.0),
    Vec3 => s.to_array().ace(),
    Quat => [s.w, s.x, s.y, s.z].ace(),
    Colour => json!(u32::from_be_bytes([s.alpha, s.red, s.green, s.blue])),
}

describe! { s;
    Vec2 { U: s.x, V: s.y }
    Frame { Origin: s.origin, Orientation: s.rotation }
    Position { ObjCellID: s.cell, Frame: s.frame }
}

impl<T: Ace> Ace for Option<T> {
    fn ace(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::ace)
    }
}

impl<T: Ace> Ace for Vec<T> {
    fn ace(&self) -> Value {
        each(self, T::ace)
    }
}

impl<T: Ace, const N: usize> Ace for [T; N] {
    fn ace(&self) -> Value {
        each(self, T::ace)
    }
}

impl<K: Ace, V: Ace> Ace for Table<K, V> {
    fn ace(&self) -> Value {
        keyed(self, V::ace)
    }
}

pub(crate) fn each<T>(items: impl IntoIterator<Item = T>, item: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(item).collect()
}

pub(crate) fn keyed<K: Ace, V>(table: &Table<K, V>, value: impl Fn(&V) -> Value) -> Value {
    let name = |key: Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
    table.iter().map(|(key, item)| (name(key.ace()), value(item))).collect()
}

pub(crate) fn numbered<T: Ace>(items: &[T]) -> Value {
    items.iter().enumerate().map(|(index, item)| (index.to_string(), item.ace())).collect()
}

/// A number with each of `set` as one bit, from the lowest.
pub(crate) fn bits<const N: usize>(set: [bool; N]) -> u32 {
    set.iter().rfold(0, |bits, &bit| bits << 1 | u32::from(bit))
}

/// Checks every field that ACE has, and counts the values. ACE shows what is absent as zero or
/// empty, or leaves it out.
pub(crate) fn compare(ours: &Value, theirs: &Value, path: &str) -> usize {
    let same = match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs)) => {
            for (key, value) in ours.iter().filter(|(key, _)| !theirs.contains_key(*key)) {
                assert!(is_blank(value), "{path}: ACE has no {key}, we have {value}");
            }
            let field = |(key, value): (&String, _)| {
                let ours = ours.get(key).unwrap_or_else(|| panic!("{path}: we have no {key}"));
                compare(ours, value, &format!("{path}.{key}"))
            };
            return theirs.iter().map(field).sum();
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            let pairs = ours.iter().zip(theirs).enumerate();
            return pairs.map(|(i, (a, b))| compare(a, b, &format!("{path}[{i}]"))).sum();
        }
        (Value::Null, _) => is_blank(theirs),
        (Value::String(ours), _) if ours == BUCKETS => return 0,
        (Value::Number(number), _) if number.is_f64() => theirs
            .as_f64()
            .is_some_and(|theirs| *ours == theirs || *ours == f64::from(theirs as f32)),
        _ => ours == theirs,
    };
    assert!(same, "{path}: we have {ours}, ACE has {theirs}");
    1
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_blank),
        Value::Object(fields) => fields.values().all(is_blank),
        _ => value.is_null() || value.as_f64() == Some(0.0),
    }
}
