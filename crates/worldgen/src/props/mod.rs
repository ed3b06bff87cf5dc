//! Models that places are furnished with. Each stands on the origin with its front to the south.

pub(crate) mod furniture;
pub(crate) mod house;
pub(crate) mod nature;
pub(crate) mod yard;
