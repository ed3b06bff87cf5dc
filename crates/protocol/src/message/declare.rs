//! Macros that declare a type together with its byte layout. Fields are written as in
//! [`portalspace_base::layout!`].

/// An enum whose variants are picked by a leading 32-bit code.
///
/// A string after the code is ACE's name, where the variant has another. A last arm `_ => V(T)`
/// hands all other codes to `T`, which is itself `Coded`.
macro_rules! coded {
    ($(#[$meta:meta])* pub enum $name:ident ($what:literal) {
        $($(#[$doc:meta])* $code:literal $($alias:literal)? => $variant:ident
            $(($payload:ty $(as $payload_format:ty)?))?
            $({ $($(#[$field_doc:meta])* $field:ident: $type:ty $(as $format:ty)? $([if $present:expr])?),* $(,)? })?,
        )*
        $(_ => $other:ident($family:ty),)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name {
            $($(#[$doc])* $variant $(($payload))? $({ $($(#[$field_doc])* $field: $type,)* })?,)*
            $($other($family),)?
        }

        const _: () = {
            use portalspace_base::{codec::{Codec, Reader, Result, Writer}, layout};
            use $crate::message::Coded;

            impl Coded for $name {
                const WHAT: &str = $what;

                fn name_of(code: u32) -> Option<&'static str> {
                    match code {
                        $($code => Some(coded!(@first $($alias,)? stringify!($variant))),)*
                        _ => coded!(@first $(<$family>::name_of(code),)? None),
                    }
                }

                fn code(&self) -> u32 {
                    match self {
                        $(Self::$variant { .. } => $code,)*
                        $(Self::$other(other) => other.code(),)?
                    }
                }

                fn read_body(code: u32, r: &mut Reader<'_>) -> Result<Self> {
                    match code {
                        $($code => {
                            $($(let $field: $type = layout!(@read r, [$($format)?] $($present)?);)*)?
                            Ok(Self::$variant $((layout!(@read r, [$($payload_format)?])))? $({ $($field,)* })?)
                        })*
                        _ => coded!(@first
                            $(<$family>::read_body(code, r).map(Self::$other),)? Err(r.invalid($what, code))
                        ),
                    }
                }

                fn write_body(&self, w: &mut Writer) {
                    match self {
                        $(Self::$variant $((coded!(@bind payload $payload)))? $({ $($field,)* })? => {
                            $(layout!(@write w, payload, [$($payload_format)?]);)?
                            $($(layout!(@write w, $field, [$($format)?] $($present)?);)*)?
                        })*
                        $(Self::$other(other) => other.write_body(w),)?
                    }
                }
            }

            impl Codec for $name {
                fn read(r: &mut Reader<'_>) -> Result<Self> {
                    let code = r.get()?;
                    Self::read_body(code, r)
                }

                fn write(&self, w: &mut Writer) {
                    w.put(&self.code());
                    self.write_body(w);
                }
            }
        };
    };
    (@first $first:expr $(, $fallback:expr)?) => { $first };
    (@bind $binding:ident $payload:ty) => { $binding };
}

/// Structs with a word of flags that says which fields follow it.
///
/// A field marked `[BIT]` is there when that bit is set; the bit is written when the field is
/// `Some` or not empty. `@flags u32;` marks the word's place and width. With `@by_hand;` instead,
/// the word and the fields above the mark are left to a handwritten `Codec`, which calls
/// `presence`, `read_flagged` and `write_flagged` for the rest.
macro_rules! flagged {
    ($($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$head_doc:meta])* pub $head:ident: $head_type:ty $(as $head_format:ty)?,)*
        @$mode:ident $($width:ty)?;
        $($(#[$doc:meta])* pub $field:ident: $type:ty $(as $format:ty)? $([$bit:expr])?,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $name {
            $($(#[$head_doc])* pub $head: $head_type,)*
            $($(#[$doc])* pub $field: $type,)*
        }

        const _: () = {
            use portalspace_base::{codec::{Reader, Result, Writer}, layout};
            use $crate::message::format::Omissible;

            impl $name {
                pub(super) fn presence(&self) -> u64 {
                    let mut flags = 0;
                    $($(if self.$field.present().is_some() { flags |= $bit; })?)*
                    flags
                }

                pub(super) fn read_flagged(&mut self, r: &mut Reader<'_>, flags: u64) -> Result<()> {
                    $(flagged!(@read r, flags, self.$field, [$($format)?] $($bit)?);)*
                    Ok(())
                }

                pub(super) fn write_flagged(&self, w: &mut Writer) {
                    $(flagged!(@write w, self.$field, [$($format)?] $($bit)?);)*
                }
            }

            flagged!(@$mode $name [$($width)?] $($head [$($head_format)?])*);
        };
    )*};
    (@read $r:ident, $flags:ident, $place:expr, $format:tt) => { $place = layout!(@read $r, $format) };
    (@read $r:ident, $flags:ident, $place:expr, $format:tt $bit:expr) => {
        if $flags & $bit != 0 { $place = Omissible::of(layout!(@read $r, $format)); }
    };
    (@write $w:ident, $place:expr, $format:tt) => { layout!(@write $w, &$place, $format) };
    (@write $w:ident, $place:expr, $format:tt $bit:expr) => {
        layout!(@write $w, $place.present(), $format $bit)
    };
    (@by_hand $($ignored:tt)*) => {};
    (@flags $name:ident [$width:ty] $($head:ident $format:tt)*) => {
        impl portalspace_base::codec::Codec for $name {
            fn read(r: &mut Reader<'_>) -> Result<Self> {
                let mut value = Self { $($head: layout!(@read r, $format),)* ..Self::default() };
                let flags = r.get::<$width>()?;
                value.read_flagged(r, flags.into()).map(|()| value)
            }

            fn write(&self, w: &mut Writer) {
                $(layout!(@write w, &self.$head, $format);)*
                w.put(&(self.presence() as $width));
                self.write_flagged(w);
            }
        }
    };
}

/// Numbers with named values. They are not enums because a server may send any other value.
macro_rules! codes {
    ($($(#[$meta:meta])* pub struct $name:ident($inner:ty) {
        $($(#[$doc:meta])* $constant:ident = $value:literal),* $(,)?
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $inner);

        impl $name {
            $($(#[$doc])* pub const $constant: Self = Self($value);)*
        }

        stored_as!($name, Self, |value| value.0);
    )*};
}

/// Sets of bits, which keep the bits that have no name.
macro_rules! bits {
    ($($(#[$meta:meta])* pub struct $name:ident($inner:ty) {
        $($(#[doc = $doc:literal])* $constant:ident = $value:literal),* $(,)?
    })*) => {$(
        bitflags::bitflags! {
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $name: $inner {
                $($(#[doc = $doc])* const $constant = $value;)*
            }
        }

        stored_as!($name, Self::from_bits_retain, |value| value.bits());
    )*};
}

/// The `Codec` of a wrapper round a number.
macro_rules! stored_as {
    ($name:ident, $wrap:expr, |$value:ident| $unwrap:expr) => {
        const _: () = {
            use portalspace_base::codec::{Codec, Reader, Result, Writer};

            impl Codec for $name {
                fn read(r: &mut Reader<'_>) -> Result<Self> {
                    r.get().map($wrap)
                }

                fn write(&self, w: &mut Writer) {
                    let $value = self;
                    w.put(&$unwrap);
                }
            }
        };
    };
}
