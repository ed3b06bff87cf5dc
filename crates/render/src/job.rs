//! The work that the renderer hands out, and its results. Both cross to a worker as bytes.

use portalspace_dat::Library;
use serde::{Deserialize, Serialize};

use crate::assets::{Asset, Builder, Key};

/// One thing to read and prepare. Running it needs no GPU.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job(pub(crate) Key);

/// A finished [`Job`], for [`Renderer::accept`](crate::Renderer::accept).
#[derive(Serialize, Deserialize)]
pub struct Built {
    pub(crate) key: Key,
    pub(crate) asset: Asset,
    pub(crate) warnings: Vec<String>,
    /// Vertices, pixels or a palette, exactly as the GPU takes them.
    #[serde(skip)]
    pub(crate) bulk: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
#[error("not a rendering job or its result: {0}")]
pub struct DecodeError(#[from] postcard::Error);

impl Job {
    /// Does the work. `library` must read its own files. A missing or bad record gives a
    /// placeholder, and a warning when the result is accepted.
    pub fn run(&self, library: &Library) -> Built {
        let mut builder = Builder { library, warnings: Vec::new(), bulk: Vec::new() };
        let asset = builder.build(&self.0);
        Built { key: self.0.clone(), asset, warnings: builder.warnings, bulk: builder.bulk }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(postcard::from_bytes(bytes)?)
    }
}

impl Built {
    /// A short description, then the bulk in one copy.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = encode(self);
        bytes.extend_from_slice(&self.bulk);
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (built, bulk): (Self, _) = postcard::take_from_bytes(bytes)?;
        Ok(Self { bulk: bulk.to_vec(), ..built })
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("only a list of unknown length can fail to encode")
}
