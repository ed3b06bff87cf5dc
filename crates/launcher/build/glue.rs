//! Makes the script that wasm-bindgen writes for a module smaller.
//!
//! Each of some 700 imports has a random hash in its name, once there and once in the module, and gzip
//! can do nothing with those. Here they are numbered instead.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

/// Each import's new name, by its old one.
pub(crate) type Renames<'a> = HashMap<&'a str, String>;

/// The script also loses its indentation and its comments.
pub(crate) fn shortened(script: &str) -> (String, Renames<'_>) {
    // With this in each name, a cached script of another build still fails to link with the module.
    let build = BuildHasherDefault::<DefaultHasher>::new().hash_one(script) as u32;
    let (mut short, mut renames) = (String::new(), Renames::new());
    let is_comment = |line: &str| ["/**", "* ", "*/", "//"].iter().any(|it| line.starts_with(it));
    for line in script.lines().map(str::trim).filter(|line| !is_comment(line)) {
        match line.split_once(": function").filter(|(name, _)| name.starts_with("__wb")) {
            Some((name, rest)) => {
                let number = renames.len();
                let new = renames.entry(name).or_insert(format!("_{build:x}_{number}"));
                short += &format!("{new}{rest}\n");
            }
            None => short += &format!("{line}\n"),
        }
    }
    (short, renames)
}
