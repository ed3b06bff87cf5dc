//! The transport against ACE's vectors, real traffic, and bad networks.

mod link;
mod networks;
mod replay;
mod vectors;

use serde_json::Value;

fn unhex(text: &Value) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}

fn number<T: TryFrom<u64>>(value: &Value) -> T {
    value.as_u64().and_then(|n| n.try_into().ok()).unwrap_or_else(|| panic!("bad number {value}"))
}
