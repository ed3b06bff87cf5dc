//! Little-endian byte layouts, declared once for both reading and writing. See [`layout!`].
//!
//! No count read from input sizes an allocation: lists grow as their items arrive.

use std::marker::PhantomData;

use glam::{Quat, Vec2, Vec3};

/// Declares structs whose fields lie one after another, and implements [`Codec`] for them.
///
/// `as F` stores a field in the [`Format`] `F` instead of its type's own form. `[if c]` makes an
/// `Option` field present only when `c` holds; `c` sees the earlier fields by name. Such a
/// field is written whenever it is `Some`.
///
/// ```
/// use portalspace_base::{codec::{Codec, List}, layout};
///
/// layout! {
///     pub struct Greeting {
///         pub flags: u8,
///         pub volume: Option<u16> [if flags & 1 != 0],
///         pub notes: Vec<u8> as List<u8>,
///     }
/// }
/// let bytes = [1, 7, 0, 2, 60, 64];
/// let greeting = Greeting::from_bytes(&bytes).unwrap();
/// assert_eq!(greeting, Greeting { flags: 1, volume: Some(7), notes: vec![60, 64] });
/// assert_eq!(greeting.to_bytes(), bytes);
/// ```
#[macro_export]
macro_rules! layout {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty $(as $format:ty)? $([if $present:expr])?,)*
    })*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        $(#[$meta])*
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)*
        }

        impl $crate::codec::Codec for $name {
            fn read(_r: &mut $crate::codec::Reader<'_>) -> $crate::codec::Result<Self> {
                $(let $field: $type = $crate::layout!(@read _r, [$($format)?] $($present)?);)*
                Ok(Self { $($field,)* })
            }

            fn write(&self, _w: &mut $crate::codec::Writer) {
                $($crate::layout!(@write _w, &self.$field, [$($format)?] $($present)?);)*
            }
        }
    )*};
    (@read $r:ident, []) => { $r.get()? };
    (@read $r:ident, [$format:ty]) => { <$format as $crate::codec::Format<_>>::read($r)? };
    (@read $r:ident, $format:tt $present:expr) => {
        if $present { Some($crate::layout!(@read $r, $format)) } else { None }
    };
    (@write $w:ident, $value:expr, []) => { $w.put($value) };
    (@write $w:ident, $value:expr, [$format:ty]) => { <$format as $crate::codec::Format<_>>::write($value, $w) };
    (@write $w:ident, $value:expr, $format:tt $present:expr) => {
        if let Some(value) = $value {
            $crate::layout!(@write $w, value, $format);
        }
    };
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("needs {wanted} bytes at offset {at}, past the end")]
    Truncated { at: usize, wanted: usize },
    #[error("{value:#x} is not a valid {what} (before offset {at})")]
    Invalid { at: usize, what: &'static str, value: u64 },
    #[error("{left} bytes left over at offset {at}")]
    LeftOver { at: usize, left: usize },
}

/// A type with a byte layout of its own.
pub trait Codec: Sized {
    fn read(r: &mut Reader<'_>) -> Result<Self>;
    fn write(&self, w: &mut Writer);

    /// Reads a value that must fill `bytes` exactly.
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Reader::whole(bytes, Reader::get)
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut w = Writer::default();
        w.put(self);
        w.into_bytes()
    }
}

/// One of several ways to store a `T`.
pub trait Format<T> {
    fn read(r: &mut Reader<'_>) -> Result<T>;
    fn write(value: &T, w: &mut Writer);
}

/// A cursor over input bytes.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    /// The answer of [`Reader::second_form`], once it has one.
    second_form: Option<bool>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, second_form: None }
    }

    /// Reads a value that must fill `bytes` exactly. If that fails and some field has a second form,
    /// it reads them once more in that form.
    pub fn whole<T>(bytes: &'a [u8], read: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        let mut r = Self::new(bytes);
        loop {
            match read(&mut r).and_then(|value| r.finish().map(|()| value)) {
                Err(_) if r.second_form == Some(false) => (r.at, r.second_form) = (0, Some(true)),
                outcome => return outcome,
            }
        }
    }

    /// Which to read of a field's two forms, when only the rest of the input can tell them apart.
    /// It is the first form, until [`Reader::whole`] has found that not to fit.
    pub fn second_form(&mut self) -> bool {
        *self.second_form.get_or_insert(false)
    }

    pub fn get<T: Codec>(&mut self) -> Result<T> {
        T::read(self)
    }

    pub fn take(&mut self, wanted: usize) -> Result<&'a [u8]> {
        let taken = self.rest().get(..wanted).ok_or(Error::Truncated { at: self.at, wanted })?;
        self.at += wanted;
        Ok(taken)
    }

    /// Reads `count` items of at least a byte each.
    pub fn repeat<T>(
        &mut self,
        count: usize,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if count > self.rest().len() {
            return Err(Error::Truncated { at: self.at, wanted: count });
        }
        // Reserve no more memory than the input itself takes.
        let mut items = Vec::with_capacity(count.min(self.rest().len() / size_of::<T>().max(1)));
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Skips to the next multiple of four bytes.
    pub fn align(&mut self) -> Result<()> {
        self.take(self.at.wrapping_neg() % 4).map(drop)
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// The unread bytes, which stay unread.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Fails unless everything has been read.
    pub fn finish(&self) -> Result<()> {
        match self.rest().len() {
            0 => Ok(()),
            left => Err(Error::LeftOver { at: self.at, left }),
        }
    }

    /// The error for a `value` just read that is no valid `what`.
    pub fn invalid(&self, what: &'static str, value: impl Into<u64>) -> Error {
        Error::Invalid { at: self.at, what, value: value.into() }
    }
}

/// Output bytes.
#[derive(Debug, Default)]
pub struct Writer(Vec<u8>);

impl Writer {
    pub fn put<T: Codec>(&mut self, value: &T) {
        value.write(self);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Pads with zeros to the next multiple of four bytes.
    pub fn align(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }

    pub fn offset(&self) -> usize {
        self.0.len()
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

/// The type's own [`Codec`].
pub struct Plain;

impl<T: Codec> Format<T> for Plain {
    fn read(r: &mut Reader<'_>) -> Result<T> {
        r.get()
    }

    fn write(value: &T, w: &mut Writer) {
        w.put(value);
    }
}

/// A count in the format `C` (`u8`, `u16`, `u32`, ...), then that many items in the format `F`.
pub struct List<C, F = Plain>(PhantomData<(C, F)>);

impl<T, C: Format<usize>, F: Format<T>> Format<Vec<T>> for List<C, F> {
    fn read(r: &mut Reader<'_>) -> Result<Vec<T>> {
        let count = C::read(r)?;
        r.repeat(count, |r| F::read(r))
    }

    fn write(items: &Vec<T>, w: &mut Writer) {
        C::write(&items.len(), w);
        items.iter().for_each(|item| F::write(item, w));
    }
}

/// The format `F`, then padding to a multiple of four bytes.
pub struct Padded<F = Plain>(PhantomData<F>);

impl<T, F: Format<T>> Format<T> for Padded<F> {
    fn read(r: &mut Reader<'_>) -> Result<T> {
        let value = F::read(r)?;
        r.align().map(|()| value)
    }

    fn write(value: &T, w: &mut Writer) {
        F::write(value, w);
        w.align();
    }
}

/// A last field, which is there if the input has not ended yet.
pub struct Trailing<F = Plain>(PhantomData<F>);

impl<T, F: Format<T>> Format<Option<T>> for Trailing<F> {
    fn read(r: &mut Reader<'_>) -> Result<Option<T>> {
        (!r.rest().is_empty()).then(|| F::read(r)).transpose()
    }

    fn write(value: &Option<T>, w: &mut Writer) {
        if let Some(value) = value {
            F::write(value, w);
        }
    }
}

/// A large value, kept on the heap so that the enum round it stays small.
pub struct Boxed;

impl<T: Codec> Format<Box<T>> for Boxed {
    fn read(r: &mut Reader<'_>) -> Result<Box<T>> {
        r.get().map(Box::new)
    }

    fn write(value: &Box<T>, w: &mut Writer) {
        w.put(&**value);
    }
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Codec for $type {
            fn read(r: &mut Reader<'_>) -> Result<Self> {
                let mut bytes = [0; size_of::<Self>()];
                bytes.copy_from_slice(r.take(size_of::<Self>())?);
                Ok(Self::from_le_bytes(bytes))
            }

            fn write(&self, w: &mut Writer) {
                w.bytes(&self.to_le_bytes());
            }
        }
    )*};
}
numbers!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);

/// An unsigned integer type is also a format for counts and booleans of its width.
macro_rules! widths {
    ($($type:ty)*) => {$(
        impl Format<usize> for $type {
            fn read(r: &mut Reader<'_>) -> Result<usize> {
                r.get::<Self>().map(|count| count as usize)
            }

            fn write(count: &usize, w: &mut Writer) {
                debug_assert!(Self::try_from(*count).is_ok(), "{count} items do not fit their count");
                w.put(&(*count as Self));
            }
        }

        impl Format<bool> for $type {
            fn read(r: &mut Reader<'_>) -> Result<bool> {
                r.get::<Self>().map(|value| value != 0)
            }

            fn write(value: &bool, w: &mut Writer) {
                w.put(&Self::from(*value));
            }
        }
    )*};
}
widths!(u8 u16 u32);

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        Ok((r.get()?, r.get()?))
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.0);
        w.put(&self.1);
    }
}

impl<T: Codec + Copy + Default, const N: usize> Codec for [T; N] {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = r.get()?;
        }
        Ok(items)
    }

    fn write(&self, w: &mut Writer) {
        self.iter().for_each(|item| w.put(item));
    }
}

impl Codec for Vec2 {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        r.get().map(Self::from_array)
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.to_array());
    }
}

impl Codec for Vec3 {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        r.get().map(Self::from_array)
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.to_array());
    }
}

/// Stored with W first.
impl Codec for Quat {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        r.get().map(|[w, x, y, z]: [f32; 4]| Self::from_xyzw(x, y, z, w))
    }

    fn write(&self, w: &mut Writer) {
        w.put(&[self.w, self.x, self.y, self.z]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_count_is_an_error_not_an_allocation() {
        let read: Result<Vec<u64>> = List::<u32>::read(&mut Reader::new(&[0xFF; 12]));
        assert_eq!(read, Err(Error::Truncated { at: 4, wanted: u32::MAX as usize }));
    }

    #[test]
    fn unread_bytes_are_an_error() {
        assert_eq!(u16::from_bytes(&[1, 2, 3]), Err(Error::LeftOver { at: 2, left: 1 }));
    }
}
