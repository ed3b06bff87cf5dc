//! The menu of what an object allows.

use glam::Vec2;
use portalspace_base::Guid;

use crate::{Panel, context::Context};

/// The menu's object, and its place on the screen.
#[derive(Default)]
pub(crate) struct ContextMenu(Option<(Guid, Vec2)>);

impl ContextMenu {
    pub(crate) fn current(&self) -> Option<(Guid, Vec2)> {
        self.0
    }

    pub(crate) fn open(&mut self, guid: Guid, at: Vec2, cx: &mut Context) {
        if cx.world.get(guid).is_some() {
            cx.select(Some(guid));
            self.0 = Some((guid, at));
            cx.panels.open(Panel::Menu);
        }
    }

    /// `is_present` says whether an object is still there to be acted on.
    pub(crate) fn update(&mut self, is_present: impl Fn(Guid, &Context) -> bool, cx: &mut Context) {
        if let Some((guid, _)) = self.0
            && !cx.panels.keep_open_if(Panel::Menu, is_present(guid, cx))
        {
            self.0 = None;
        }
    }
}
