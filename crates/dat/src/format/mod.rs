//! The encodings that records are built from.

mod table;
pub(crate) mod text;

use std::marker::PhantomData;

use portalspace_base::{
    RecordId,
    codec::{Codec, Format, Reader, Result, Writer},
};
pub use table::Table;
pub(crate) use table::{Buckets8, Buckets16, Buckets24, Keyed};

/// Like `layout!`, for structs that store counts and flags apart from what they describe.
///
/// `let name: T = value;` is stored but is no field: reading binds it for the lines below, and
/// writing works it out from the fields. A field may end in one of:
///
/// - `[if c]`: an `Option`, present when `c` holds.
/// - `[times n]`: a `Vec` of `n` items. `as F` is then the format of one item.
/// - `[is value]`: not stored here, but taken from an earlier `let`.
/// - `[with read, write]`: two functions.
macro_rules! derived_layout {
    ($($(#[$meta:meta])* pub struct $name:ident {$(
        $(let $hidden:ident: $hidden_type:ty $(as $hidden_format:ty)? = $value:expr;)*
        $(#[$field_meta:meta])* pub $field:ident: $type:ty $(as $format:ty)? $([$($rule:tt)+])?,
    )*})*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl portalspace_base::codec::Codec for $name {
            fn read(r: &mut portalspace_base::codec::Reader<'_>) -> portalspace_base::codec::Result<Self> {
                $(
                    $(let $hidden: $hidden_type = derived_layout!(@read r, [$($hidden_format)?]);)*
                    let $field: $type = derived_layout!(@read r, [$($format)?] $($($rule)+)?);
                )*
                Ok(Self { $($field,)* })
            }

            fn write(&self, w: &mut portalspace_base::codec::Writer) {
                let Self { $($field,)* } = self;
                $(
                    $(
                        let $hidden: $hidden_type = $value;
                        derived_layout!(@write w, &$hidden, [$($hidden_format)?]);
                    )*
                    derived_layout!(@write w, $field, [$($format)?] $($($rule)+)?);
                )*
            }
        }
    )*};
    (@read $r:ident, []) => { $r.get()? };
    (@read $r:ident, [$format:ty]) => { <$format as portalspace_base::codec::Format<_>>::read($r)? };
    (@read $r:ident, $format:tt if $present:expr) => {
        if $present { Some(derived_layout!(@read $r, $format)) } else { None }
    };
    (@read $r:ident, [] times $count:expr) => { $r.repeat($count, |r| r.get())? };
    (@read $r:ident, [$format:ty] times $count:expr) => {
        $r.repeat($count, <$format as portalspace_base::codec::Format<_>>::read)?
    };
    (@read $r:ident, [] is $value:expr) => { $value };
    (@read $r:ident, [] with $read:expr, $write:expr) => { $crate::format::read_with($r, $read)? };
    (@write $w:ident, $value:expr, []) => { $w.put($value) };
    (@write $w:ident, $value:expr, [$format:ty]) => {
        <$format as portalspace_base::codec::Format<_>>::write($value, $w)
    };
    (@write $w:ident, $value:expr, $format:tt if $present:expr) => {
        if let Some(value) = $value {
            derived_layout!(@write $w, value, $format);
        }
    };
    (@write $w:ident, $value:expr, $format:tt times $count:expr) => {
        for item in $value {
            derived_layout!(@write $w, item, $format);
        }
    };
    (@write $w:ident, $value:expr, [] is $other:expr) => {};
    (@write $w:ident, $value:expr, [] with $read:expr, $write:expr) => { $write($value, $w) };
}

/// Tells the compiler the argument type of a `[with ..]` closure.
pub(crate) fn read_with<T>(
    r: &mut Reader<'_>,
    read: impl FnOnce(&mut Reader<'_>) -> Result<T>,
) -> Result<T> {
    read(r)
}

/// `bit` if `set`, else zero.
pub(crate) fn flag<T: Default>(bit: T, set: bool) -> T {
    if set { bit } else { T::default() }
}

/// Declares sets of flags that keep their unnamed bits.
macro_rules! flags {
    ($($(#[$meta:meta])* pub struct $name:ident: $type:ty { $($body:tt)* })*) => {$(
        bitflags::bitflags! {
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $name: $type { $($body)* }
        }

        impl portalspace_base::codec::Codec for $name {
            fn read(r: &mut portalspace_base::codec::Reader<'_>) -> portalspace_base::codec::Result<Self> {
                r.get().map(Self::from_bits_retain)
            }

            fn write(&self, w: &mut portalspace_base::codec::Writer) {
                w.put(&self.bits());
            }
        }
    )*};
}

/// A count of one, two or four bytes, told apart by the first byte's top bits.
pub(crate) struct Compact;

impl Format<usize> for Compact {
    fn read(r: &mut Reader<'_>) -> Result<usize> {
        let first = usize::from(r.get::<u8>()?);
        if first < 0x80 {
            return Ok(first);
        }
        let high = (first & 0x3F) << 8 | usize::from(r.get::<u8>()?);
        Ok(if first < 0xC0 { high } else { high << 16 | usize::from(r.get::<u16>()?) })
    }

    fn write(&count: &usize, w: &mut Writer) {
        match count {
            ..0x80 => w.put(&(count as u8)),
            0x80..0x4000 => w.bytes(&(count as u16 | 0x8000).to_be_bytes()),
            _ => {
                w.bytes(&((count >> 16) as u16 | 0xC000).to_be_bytes());
                w.put(&(count as u16));
            }
        }
    }
}

/// An id whose type byte is known to be `TYPE`, in two or four bytes.
pub(crate) struct PackedId<const TYPE: u32>;

impl<const TYPE: u32> Format<RecordId> for PackedId<TYPE> {
    fn read(r: &mut Reader<'_>) -> Result<RecordId> {
        let mut index = u32::from(r.get::<u16>()?);
        if index >= 0x8000 {
            index = (index & 0x3FFF) << 16 | u32::from(r.get::<u16>()?);
        }
        Ok(RecordId((TYPE << 24) + index))
    }

    fn write(id: &RecordId, w: &mut Writer) {
        let index = id.0.saturating_sub(TYPE << 24);
        if index >= 0x4000 {
            w.put(&((index >> 16) as u16 | 0x8000));
        }
        w.put(&(index as u16));
    }
}

/// The low half of an id whose type byte is `TYPE`.
pub(crate) struct ShortId<const TYPE: u32>;

impl<const TYPE: u32> Format<RecordId> for ShortId<TYPE> {
    fn read(r: &mut Reader<'_>) -> Result<RecordId> {
        r.get().map(|index: u16| RecordId(TYPE << 24 | u32::from(index)))
    }

    fn write(id: &RecordId, w: &mut Writer) {
        w.put(&(id.0 as u16));
    }
}

/// A count in the format `C`, then items that each open with their own index as an `I`. The game
/// finds them by position, so the stored index is not kept.
pub(crate) struct Numbered<C, I = u16>(PhantomData<(C, I)>);

impl<T: Codec, C: Format<usize>, I: Format<usize>> Format<Vec<T>> for Numbered<C, I> {
    fn read(r: &mut Reader<'_>) -> Result<Vec<T>> {
        let count = C::read(r)?;
        read_numbered::<I, T>(r, count)
    }

    fn write(items: &Vec<T>, w: &mut Writer) {
        C::write(&items.len(), w);
        write_numbered::<I, T>(items, w);
    }
}

pub(crate) fn read_numbered<I: Format<usize>, T: Codec>(
    r: &mut Reader<'_>,
    count: usize,
) -> Result<Vec<T>> {
    r.repeat(count, |r| I::read(r).and_then(|_| r.get()))
}

pub(crate) fn write_numbered<I: Format<usize>, T: Codec>(items: &[T], w: &mut Writer) {
    for (index, item) in items.iter().enumerate() {
        I::write(&index, w);
        w.put(item);
    }
}

/// Padding to a multiple of four bytes.
pub(crate) struct Align;

impl Codec for Align {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        r.align().map(|()| Self)
    }

    fn write(&self, w: &mut Writer) {
        w.align();
    }
}

/// A word that must be `VALUE`, because what follows any other is unknown.
pub(crate) struct Version<const VALUE: u32>;

impl<const VALUE: u32> Codec for Version<VALUE> {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let found: u32 = r.get()?;
        if found == VALUE { Ok(Self) } else { Err(r.invalid("layout version", found)) }
    }

    fn write(&self, w: &mut Writer) {
        w.put(&VALUE);
    }
}

pub(crate) fn read_bytes(r: &mut Reader<'_>, count: usize) -> Result<Vec<u8>> {
    r.take(count).map(<[u8]>::to_vec)
}

pub(crate) fn write_bytes(bytes: &[u8], w: &mut Writer) {
    w.bytes(bytes);
}

#[cfg(test)]
pub(crate) mod tests {
    use std::fmt::Debug;

    use super::*;

    pub(crate) fn assert_stored<F: Format<T>, T: PartialEq + Debug>(value: T, bytes: &[u8]) {
        let mut w = Writer::default();
        F::write(&value, &mut w);
        assert_eq!(w.into_bytes(), bytes);
        assert_eq!(F::read(&mut Reader::new(bytes)), Ok(value));
    }

    #[test]
    fn compact_counts_grow_at_their_boundaries() {
        assert_stored::<Compact, _>(0x7F, &[0x7F]);
        assert_stored::<Compact, _>(0x80, &[0x80, 0x80]);
        assert_stored::<Compact, _>(0x3FFF, &[0xBF, 0xFF]);
        assert_stored::<Compact, _>(0x0102_4003, &[0xC1, 0x02, 0x03, 0x40]);
    }

    #[test]
    fn packed_ids_take_four_bytes_from_0x4000() {
        assert_stored::<PackedId<5>, _>(RecordId(0x0500_3FFF), &[0xFF, 0x3F]);
        assert_stored::<PackedId<5>, _>(RecordId(0x0501_4002), &[0x01, 0x80, 0x02, 0x40]);
    }
}
