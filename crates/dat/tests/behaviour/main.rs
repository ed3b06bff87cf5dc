//! The crate as its users see it, on the bundled reference pack and on files made here.

mod choosing;
mod containers;
mod damage;
mod library;
mod looks;
mod overlays;

use portalspace_dat::{Container, FileKind, Files, choose};

fn bundled(kind: FileKind) -> Vec<u8> {
    portalspace_fixtures::bundled(&format!("dat/{}", kind.usual_name()))
}

fn pack() -> Files {
    choose(FileKind::ALL.map(|kind| (kind.usual_name().to_owned(), bundled(kind)))).unwrap().files
}

fn pack_with_portal(bytes: Vec<u8>) -> Files {
    Files { portal: Container::open(bytes).unwrap(), ..pack() }
}

fn set_word(bytes: &mut [u8], at: u32, value: u32) {
    bytes[at as usize..][..4].copy_from_slice(&value.to_le_bytes());
}
