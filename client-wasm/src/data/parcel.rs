//! The messages between the page and the data worker.

use js_sys::{Array, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsCast;
use web_sys::MessageEvent;

/// Several values, each with its bulk, since a message costs the page more than most of what it
/// carries. It is also its own transfer list, so its buffers are moved instead of copied.
#[derive(Default)]
pub(super) struct Parcel(pub(super) Array);

impl Parcel {
    pub(super) fn of(event: &MessageEvent) -> Self {
        Self(event.data().unchecked_into())
    }

    /// `bulk` has a buffer of its own: every large copy within wasm may grow its memory for good.
    pub(super) fn with(self, value: &impl Serialize, bulk: &[u8]) -> Self {
        for part in [&postcard::to_allocvec(value).unwrap_or_default(), bulk] {
            self.0.push(&Uint8Array::from(part).buffer());
        }
        self
    }

    /// Each is copied into wasm only when its turn comes.
    pub(super) fn items<T: DeserializeOwned>(
        &self,
    ) -> impl Iterator<Item = postcard::Result<(T, Vec<u8>)>> {
        (0..self.0.length()).step_by(2).map(|at| {
            let [value, bulk] =
                [at, at + 1].map(|part| Uint8Array::new(&self.0.get(part)).to_vec());
            Ok((postcard::from_bytes(&value)?, bulk))
        })
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn values_come_out_in_order_with_their_bulk_and_a_bad_one_spoils_no_other() {
        let parcel = Parcel::default().with(&"a", &[1, 2]).with(&(), &[3]).with(&"b", &[]);
        let items: Vec<Option<(String, _)>> = parcel.items().map(Result::ok).collect();
        assert_eq!(items, [Some(("a".into(), vec![1, 2])), None, Some(("b".into(), vec![]))]);
    }
}
