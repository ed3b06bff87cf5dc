//! Builds our types from a vector's `fields`. Each field is blanked as it is taken, so that
//! [`untaken`] finds any that a test has overlooked.

use glam::{Quat, Vec3};
use portalspace_base::{CellId, Frame, Guid, Position, RecordId, codec::Codec};
use portalspace_protocol::message::*;
use serde_json::Value;

pub(super) trait Take {
    fn take(f: &mut Value) -> Self;
}

/// Takes what lies at a dotted path. The empty path is `f` itself.
pub(super) fn get<T: Take>(f: &mut Value, path: &str) -> T {
    let found = path.split('.').filter(|key| !key.is_empty()).try_fold(f, |f, key| f.get_mut(key));
    T::take(found.unwrap_or(&mut Value::Null))
}

/// For a field that the vectors leave out where ACE writes zeros.
pub(super) fn or_default<T: Take + Default>(f: &mut Value, path: &str) -> T {
    get::<Option<T>>(f, path).unwrap_or_default()
}

/// The paths of the fields that still hold something.
pub(super) fn untaken(f: &Value, path: &str) -> Vec<String> {
    match f {
        Value::Null => vec![],
        Value::Object(map) if !map.is_empty() => {
            map.iter().flat_map(|(key, f)| untaken(f, &format!("{path}.{key}"))).collect()
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().flat_map(|f| untaken(f, &format!("{path}[]"))).collect()
        }
        _ => vec![path.to_owned()],
    }
}

/// Checks a word that we work out on writing: the field at `path` must be the `index`th of `value`.
pub(super) fn with_word<T: Codec>(value: T, index: usize, f: &mut Value, path: &str) -> T {
    let written = u32::from_bytes(&value.to_bytes()[4 * index..][..4]).unwrap();
    assert_eq!(written, get::<u32>(f, path), "{path}");
    value
}

pub(super) fn each<T>(f: &mut Value, key: &str, item: impl FnMut(&mut Value) -> T) -> Vec<T> {
    items(&mut f[key], item)
}

fn items<T>(f: &mut Value, item: impl FnMut(&mut Value) -> T) -> Vec<T> {
    match f {
        Value::Array(items) if !items.is_empty() => items.iter_mut().map(item).collect(),
        Value::Array(_) | Value::Null => {
            f.take();
            vec![]
        }
        _ => panic!("{f} is not a list"),
    }
}

/// A value of a struct or variant. Each field is a path, or an expression in brackets.
macro_rules! build {
    ($f:ident, $($name:ident)::+ { $($field:tt: $source:tt),* $(,)? }) => {
        $($name)::+ { $($field: build!(@source $f, $source),)* }
    };
    (@source $f:ident, $path:literal) => { $crate::message::fields::get($f, $path) };
    (@source $f:ident, [$value:expr]) => { $value };
}

/// Implements [`Take`] with [`build!`]. `flags "Path"` names the struct's leading word.
macro_rules! takes {
    (|$f:ident| $($name:ident $(flags $flags:literal)? { $($fields:tt)* })*) => {$(
        impl $crate::message::fields::Take for $name {
            fn take($f: &mut serde_json::Value) -> Self {
                let value = build!($f, $name { $($fields)* });
                $(let value = $crate::message::fields::with_word(value, 0, $f, $flags);)?
                value
            }
        }
    )*};
}

/// The variant for ACE's name `$wanted`. A string before a variant is that name, if it differs.
macro_rules! variant {
    ($wanted:expr, |$f:ident| $enum:ident: $($($alias:literal)? $name:ident { $($fields:tt)* })*) => {
        match $wanted {
            $(wanted if wanted == [$($alias,)? stringify!($name)][0] => build!($f, $enum::$name { $($fields)* }),)*
            wanted => panic!("no test reads the fields of {wanted}"),
        }
    };
}

/// The vectors give some words signed and some unsigned; the bits are what counts.
macro_rules! integers {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl Take for $unsigned {
            fn take(f: &mut Value) -> Self {
                let text = f.take().to_string().replace('"', "");
                let bits = text.parse().or_else(|_| text.parse().map(<$signed>::cast_unsigned));
                bits.unwrap_or_else(|e| panic!("{text}: {e}"))
            }
        }

        impl Take for $signed {
            fn take(f: &mut Value) -> Self {
                <$unsigned>::take(f).cast_signed()
            }
        }
    )*};
}
integers!(u8, i8; u16, i16; u32, i32; u64, i64;);

macro_rules! wrappers {
    ($($name:ident)*; $($bits:ident)*) => {
        $(impl Take for $name {
            fn take(f: &mut Value) -> Self {
                Self(Take::take(f))
            }
        })*
        $(impl Take for $bits {
            fn take(f: &mut Value) -> Self {
                Self::from_bits_retain(Take::take(f))
            }
        })*
    };
}
wrappers! {
    Guid RecordId CellId Sequence HoldKey CombatMode AttackHeight RadarBehavior ChatType Channel
    RoomKind CharacterError CreateResult WeenieError AttributeId VitalId SkillId Training SlotKind
    FriendsChange Confirmation ChessMoveKind IntProperty Int64Property BoolProperty FloatProperty
    StringProperty RecordProperty ObjectProperty PositionProperty;
    PhysicsState ObjectFlags ItemType Usability EquipSlots DamageType AttackConditions MoveFlags
    MovementFlags Footing
}

impl Take for f64 {
    fn take(f: &mut Value) -> Self {
        f.take().as_f64().expect("a number")
    }
}

impl Take for f32 {
    fn take(f: &mut Value) -> Self {
        f64::take(f) as Self
    }
}

impl Take for bool {
    fn take(f: &mut Value) -> Self {
        if f.is_boolean() { f.take() == true } else { u32::take(f) != 0 }
    }
}

/// ACE writes a null string as an empty one.
impl Take for String {
    fn take(f: &mut Value) -> Self {
        if f.is_null() { Self::new() } else { f.take().as_str().expect("a string").to_owned() }
    }
}

/// Bytes, which the vectors give in hexadecimal.
pub(super) fn get_hex(f: &mut Value, path: &str) -> Option<Vec<u8>> {
    get::<Option<String>>(f, path).map(|text| hex::decode(text).unwrap())
}

impl<T: Take> Take for Option<T> {
    fn take(f: &mut Value) -> Self {
        (!f.is_null()).then(|| T::take(f))
    }
}

impl<T: Take> Take for Box<T> {
    fn take(f: &mut Value) -> Self {
        Self::new(T::take(f))
    }
}

impl<T: Take> Take for Vec<T> {
    fn take(f: &mut Value) -> Self {
        items(f, T::take)
    }
}

impl<K: Take, V: Take> Take for Table<K, V> {
    fn take(f: &mut Value) -> Self {
        match f.as_object_mut() {
            Some(map) if !map.is_empty() => map
                .iter_mut()
                .map(|(key, value)| (K::take(&mut key.as_str().into()), V::take(value)))
                .collect(),
            _ => {
                assert!(f.is_null() || f.take().is_object(), "not a table");
                Self::default()
            }
        }
    }
}

impl Take for Vec3 {
    fn take(f: &mut Value) -> Self {
        Self::from_array(["X", "Y", "Z"].map(|axis| get(f, axis)))
    }
}

impl Take for Quat {
    fn take(f: &mut Value) -> Self {
        Self::from_array(["X", "Y", "Z", "W"].map(|axis| get(f, axis)))
    }
}

/// A chess square.
impl Take for [i32; 2] {
    fn take(f: &mut Value) -> Self {
        [get(f, "X"), get(f, "Y")]
    }
}

impl Take for Frame {
    fn take(f: &mut Value) -> Self {
        if f.get("Pos").is_some() {
            return build!(f, Frame { origin: "Pos", rotation: "Rotation" });
        }
        Self {
            origin: Vec3::from_array(
                ["PositionX", "PositionY", "PositionZ"].map(|key| get(f, key)),
            ),
            rotation: Quat::from_array(
                ["X", "Y", "Z", "W"].map(|k| get(f, &format!("Rotation{k}"))),
            ),
        }
    }
}

takes! { |f| Position { cell: "Cell", frame: "" } }

#[test]
fn an_overlooked_field_is_found() {
    let f = &mut serde_json::json!({ "a": 1, "b": [{ "X": 2, "Y": 3, "Z": 4 }], "c": [] });
    assert_eq!((get(f, "a"), get(f, "b")), (1u8, vec![[2, 3]]));
    assert_eq!(untaken(f, ""), [".b[].Z", ".c"]);
}
