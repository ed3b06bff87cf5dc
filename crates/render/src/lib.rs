//! Draws a [`Scene`](portalspace_base::scene::Scene) and the world round it with wgpu, on WebGPU
//! or WebGL2. Start at [`Renderer`]; `docs/rendering.md` explains the design.
//!
//! Data flows one way. A [`Job`] builds `assets` from records; the `store` uploads and caches them;
//! `world`, `sky` and `actors` hold those in use; `frame` plans what is seen; `paint` submits it.

mod actors;
mod adaptive;
mod assets;
mod effects;
mod flight;
mod frame;
mod gpu;
mod job;
mod paint;
mod quality;
mod renderer;
mod sky;
mod store;
mod world;

pub use adaptive::{AdaptiveQuality, QualityStep};
pub use flight::Flight;
pub use gpu::{Gpu, GpuError};
pub use job::{Built, Job};
pub use quality::{Quality, UnknownQuality};
pub use renderer::{Progress, Renderer, Stats};
pub use wgpu;
