//! Where a data file's bytes come from.

use std::{io, sync::Arc};

/// A file that can be read at any offset, without waiting on anything asynchronous.
pub trait ReadAt: Shareable {
    /// Its length in bytes.
    fn size(&self) -> u64;

    /// Fills the whole of `buffer` from `offset`, or fails.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

/// `Send + Sync`, except in the browser, whose file handles are neither and which has one thread.
#[cfg(not(target_arch = "wasm32"))]
pub trait Shareable: Send + Sync {}
#[cfg(not(target_arch = "wasm32"))]
impl<T: Send + Sync + ?Sized> Shareable for T {}
#[cfg(target_arch = "wasm32")]
pub trait Shareable {}
#[cfg(target_arch = "wasm32")]
impl<T: ?Sized> Shareable for T {}

impl ReadAt for [u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let bytes = usize::try_from(offset).ok().and_then(|at| self.get(at..)?.get(..buffer.len()));
        buffer.copy_from_slice(bytes.ok_or(io::ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}

macro_rules! through_pointer {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> ReadAt for $type {
            fn size(&self) -> u64 {
                (**self).size()
            }

            fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
                (**self).read_at(offset, buffer)
            }
        }
    )*};
}

through_pointer! {
    [] Vec<u8>;
    [T: ReadAt + ?Sized] &T;
    [T: ReadAt + ?Sized] Box<T>;
    [T: ReadAt + ?Sized] Arc<T>;
}
