//! Checks the imports inside two crates: the game's features do not know `Session`, and no file of the
//! client imports one that leads back to it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use anyhow::{Result, bail, ensure};
use syn::{Item, Type, UseTree};

use crate::shell;

/// The only modules of the game that may name `Session`, the crate's root aside.
const SESSION_MODULES: [&str; 7] = [
    "session",
    "session::commands",
    "session::controls",
    "session::permissions",
    "session::scripts",
    "session::verbs",
    "session::views",
];

/// A path from the crate's root.
type Names = Vec<String>;

pub(crate) fn check() -> Result<()> {
    for (module, items) in modules("crates/game/src")? {
        let name = module.join("::");
        let is_session = |names: &Names| names.last().is_some_and(|last| last == "Session");
        let extends = |item: &Item| match item {
            Item::Impl(block) => {
                matches!(&*block.self_ty, Type::Path(it) if it.path.segments.iter().any(|it| it.ident == "Session"))
            }
            _ => false,
        };
        let knows = imports(&module, &items).iter().any(is_session) || items.iter().any(extends);
        ensure!(
            !knows || module.is_empty() || SESSION_MODULES.contains(&&*name),
            "game::{name} must not know Session; see docs/architecture.md"
        );
    }
    forbid_cycles(&modules("client-wasm/src")?)
}

fn forbid_cycles(modules: &BTreeMap<Names, Vec<Item>>) -> Result<()> {
    let home = |path: Names| {
        let mut prefixes = (0..=path.len()).rev().map(|length| path[..length].to_vec());
        prefixes.find(|prefix| modules.contains_key(prefix))
    };
    let mut left = BTreeMap::new();
    for (module, items) in modules {
        let used = imports(module, items).into_iter().filter_map(home).filter(|it| it != module);
        left.insert(module, used.collect::<BTreeSet<_>>());
    }
    // A module that imports none of those left, or that none of them imports, is in no cycle.
    while let Some(&free) = left.keys().find(|&&module| {
        left[module].iter().all(|used| !left.contains_key(used))
            || left.values().all(|used| !used.contains(module))
    }) {
        left.remove(free);
    }
    if !left.is_empty() {
        let names: Vec<_> = left.keys().map(|module| module.join("::")).collect();
        bail!("these modules of the client import each other in a circle: {}", names.join(", "));
    }
    Ok(())
}

/// The items of each file under a crate's `src`.
fn modules(source: &str) -> Result<BTreeMap<Names, Vec<Item>>> {
    let (top, mut modules) = (shell::root().join(source), BTreeMap::new());
    let mut paths = vec![top.clone()];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(&path)?.flatten().map(|entry| entry.path()));
        } else if path.extension().is_some_and(|it| it == "rs") {
            let items = syn::parse_file(&fs::read_to_string(&path)?)?.items;
            modules.insert(module_of(path.strip_prefix(&top)?), items);
        }
    }
    Ok(modules)
}

fn module_of(file: &Path) -> Names {
    let file = file.with_extension("");
    let names = file.iter().map(|name| name.to_string_lossy().into_owned());
    names.filter(|name| name != "mod" && name != "lib").collect()
}

/// What a module imports from its own crate.
fn imports(module: &[String], items: &[Item]) -> Vec<Names> {
    let mut found = Vec::new();
    for item in items {
        if let Item::Use(import) = item
            && let UseTree::Path(first) = &import.tree
        {
            let start = match &*first.ident.to_string() {
                "crate" => &[],
                "self" => module,
                "super" => &module[..module.len().saturating_sub(1)],
                _ => continue,
            };
            flatten(&first.tree, start, &mut found);
        }
    }
    found
}

fn flatten(tree: &UseTree, prefix: &[String], found: &mut Vec<Names>) {
    let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &with(&path.ident), found),
        UseTree::Name(name) => found.push(with(&name.ident)),
        UseTree::Rename(rename) => found.push(with(&rename.ident)),
        UseTree::Glob(_) => found.push(prefix.to_vec()),
        UseTree::Group(group) => {
            for tree in &group.items {
                flatten(tree, prefix, found);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(files: &[(&str, &str)]) -> Result<()> {
        let parsed = |&(file, text): &(&str, &str)| {
            (module_of(Path::new(file)), syn::parse_file(text).unwrap().items)
        };
        forbid_cycles(&files.iter().map(parsed).collect())
    }

    #[test]
    fn a_circle_is_named_and_a_chain_passes() {
        let (app, ui) = (
            ("app.rs", "use crate::{dom, ui::chat::Log};"),
            ("ui/mod.rs", "use self::chat::view;"),
        );
        let files = |chat| [app, ui, ("ui/chat.rs", chat), ("dom.rs", "use std::fmt;")];
        assert!(judged(&files("use crate::dom::{self, listen};")).is_ok());
        let error = judged(&files("use crate::app::App;")).unwrap_err();
        assert!(error.to_string().ends_with("circle: app, ui::chat"), "{error}");
    }
}
