//! Every texture and shared colour. The style is warm and soft: little contrast within a
//! material, cool shadows and yellow highlights.

pub(crate) mod ground;
mod icon;
mod materials;
mod pictures;

pub(crate) use self::{icon::*, materials::*, pictures::*};
