//! The modelling kit: shapes, paints and noise. It knows nothing of the data files.

mod model;
mod noise;
mod paint;
mod shapes;

pub(crate) use self::{model::*, noise::*, paint::*, shapes::*};
