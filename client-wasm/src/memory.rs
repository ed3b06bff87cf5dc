//! How much memory this thread has.

/// The size of its wasm memory, in bytes.
pub(crate) fn bytes() -> u32 {
    (core::arch::wasm32::memory_size::<0>() as u32).saturating_mul(1 << 16)
}
