//! The work that the renderer hands out, and its results. Both can be sent to a worker.

use portalspace_dat::Library;
use serde::{Deserialize, Serialize};

use crate::assets::{Asset, Builder, Key};

/// One thing to read and prepare. Running it needs no GPU.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub(crate) key: Key,
    /// In metres from the camera. Whoever has to wait for data should fetch the nearest job's first.
    pub distance: f32,
}

/// A finished [`Job`], for [`Renderer::accept`](crate::Renderer::accept).
#[derive(Serialize, Deserialize)]
pub struct Built {
    pub(crate) key: Key,
    pub(crate) asset: Asset,
    pub(crate) warnings: Vec<String>,
    /// Vertices, pixels or a palette, exactly as the GPU takes them. Serde leaves it out, so that
    /// it can travel beside the rest without being copied.
    #[serde(skip)]
    pub bulk: Vec<u8>,
}

impl Job {
    /// Does the work. `library` must read its own files. A missing or bad record gives a
    /// placeholder, and a warning when the result is accepted.
    pub fn run(&self, library: &Library) -> Built {
        let mut builder =
            Builder { library, warnings: Vec::new(), bulk: Vec::new(), is_waiting: false };
        let asset = builder.build(&self.key);
        Built { key: self.key.clone(), asset, warnings: builder.warnings, bulk: builder.bulk }
    }
}
