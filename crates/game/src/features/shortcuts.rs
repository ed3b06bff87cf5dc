//! The quick bar, which the server keeps for the character but never answers about.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent, ServerMessage, Shortcut};

use super::Refusal;
use crate::{
    context::{Context, MoveAnswer},
    world::World,
};

/// The original client has two rows of nine.
const COUNT: usize = 18;

#[derive(Default)]
pub(crate) struct Shortcuts([Option<Guid>; COUNT]);

impl Shortcuts {
    /// A shortcut to something that is no longer carried counts as empty.
    pub(crate) fn get(&self, index: usize, world: &World) -> Option<Guid> {
        self.0.get(index).copied()?.filter(|&item| world.is_carried(item))
    }

    pub(crate) fn all(&self, world: &World) -> impl Iterator<Item = Option<Guid>> {
        (0..COUNT).map(|index| self.get(index, world))
    }

    /// An item has one shortcut. If it had another, the two change places.
    pub(crate) fn set(
        &mut self,
        index: usize,
        item: Guid,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        if index >= COUNT {
            return Err("The quick bar has no such place".into());
        }
        let displaced = self.get(index, &cx.world);
        match self.0.iter().position(|&it| it == Some(item)) {
            Some(from) if from == index => return Ok(()),
            Some(from) => self.store(from, displaced, cx),
            None => {}
        }
        self.store(index, Some(item), cx);
        Ok(())
    }

    pub(crate) fn clear(&mut self, index: usize, cx: &mut Context) {
        self.store(index, None, cx);
    }

    /// `moved` is the move that the message ends, if it ends one.
    pub(crate) fn handle_message(
        &mut self,
        message: &ServerMessage,
        moved: Option<MoveAnswer>,
        cx: &mut Context,
    ) {
        if let ServerMessage::Event { event: GameEvent::PlayerDescription(it), .. } = message {
            let saved = it.options.shortcuts.as_deref().unwrap_or_default();
            self.0 = std::array::from_fn(|index| {
                saved.iter().find(|it| it.index as usize == index).and_then(|it| it.object.some())
            });
        }
        // A stack that is merged away leaves its place to the stack that took it in.
        if let Some(MoveAnswer { item, merged_into: Some(stack), .. }) = moved
            && let Some(index) = self.0.iter().position(|&it| it == Some(item))
            && cx.world.is_carried(stack)
            && !self.0.contains(&Some(stack))
        {
            self.store(index, Some(stack), cx);
        }
    }

    fn store(&mut self, index: usize, item: Option<Guid>, cx: &mut Context) {
        let Some(place) = self.0.get_mut(index) else { return };
        let index = index as u32;
        if std::mem::replace(place, item).is_some() {
            cx.send(Action::RemoveShortCut { index });
        }
        if let Some(object) = item {
            cx.send(Action::AddShortCut(Shortcut { index, object, ..Shortcut::default() }));
        }
    }
}
