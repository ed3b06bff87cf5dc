//! The world file: `world.toml`, with a record's id or a number in place of each `$name`.

use std::collections::BTreeMap;

use portalspace_base::RecordId;

/// The records that the world file may name.
#[derive(Default)]
pub(crate) struct RecordNames(BTreeMap<String, String>);

impl RecordNames {
    /// Lets the world file write `id` as `$name_role`.
    pub(crate) fn name(&mut self, name: &str, role: &str, id: RecordId) {
        self.0.insert(format!("{name}_{role}"), id.to_string());
    }

    pub(crate) fn number(&mut self, name: &str, number: u16) {
        self.0.insert(name.into(), number.to_string());
    }

    pub(crate) fn world_file(&self) -> String {
        let mut pieces = include_str!("world.toml").split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
            let name = &piece[..piece.len() - rest.len()];
            let id = self.0.get(name).unwrap_or_else(|| panic!("no record is named {name}"));
            text += &format!("{id}{rest}");
        }
        text
    }
}
