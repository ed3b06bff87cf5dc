//! The quick bar, which the server keeps for the character but never answers about.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, CharacterOptions, Shortcut};

use super::{Item, Session, moves::Refusal};
use crate::Verb;

/// The original client has two rows of nine.
pub(super) const COUNT: usize = 18;

impl Session {
    /// A shortcut to something that is no longer carried shows as empty.
    pub fn shortcuts(&self) -> Vec<Option<Item>> {
        (0..COUNT).map(|index| self.item(self.shortcut(index)?)).collect()
    }

    pub(super) fn adopt_shortcuts(&mut self, options: &CharacterOptions) {
        let saved = options.shortcuts.as_deref().unwrap_or_default();
        self.inventory.shortcuts = std::array::from_fn(|index| {
            saved.iter().find(|it| it.index as usize == index).and_then(|it| it.object.some())
        });
    }

    /// Leaves the selection alone, so that a fight goes on.
    pub(in crate::session) fn use_shortcut(&mut self, index: usize) {
        let Some(item) = self.shortcut(index) else {
            return self.out.toast("Drag an item to the quick bar first");
        };
        match self.interaction.tool.take() {
            // A healing kit's key, pressed twice, treats the player.
            Some(tool) if tool == item => self.use_on(tool, self.player()),
            // Any other key does its own job, and is never the target of a forgotten tool.
            _ => self.carry_out(self.verbs(item).next().unwrap_or(Verb::Examine), item),
        }
    }

    /// An item has one shortcut. If it had another, the two change places.
    pub(super) fn set_shortcut(&mut self, index: usize, item: Guid) -> Result<(), Refusal> {
        if index >= COUNT {
            return Err("The quick bar has no such place".into());
        }
        let displaced = self.shortcut(index);
        match self.inventory.shortcuts.iter().position(|&it| it == Some(item)) {
            Some(from) if from == index => return Ok(()),
            Some(from) => self.store_shortcut(from, displaced),
            None => {}
        }
        self.store_shortcut(index, Some(item));
        Ok(())
    }

    pub(super) fn clear_shortcut(&mut self, index: usize) {
        self.store_shortcut(index, None);
    }

    fn shortcut(&self, index: usize) -> Option<Guid> {
        self.inventory.shortcuts.get(index).copied()?.filter(|&item| self.is_carried(item))
    }

    fn store_shortcut(&mut self, index: usize, item: Option<Guid>) {
        let Some(place) = self.inventory.shortcuts.get_mut(index) else { return };
        let index = index as u32;
        if std::mem::replace(place, item).is_some() {
            self.out.act(Action::RemoveShortCut { index });
        }
        if let Some(object) = item {
            self.out.act(Action::AddShortCut(Shortcut { index, object, ..Shortcut::default() }));
        }
    }
}
