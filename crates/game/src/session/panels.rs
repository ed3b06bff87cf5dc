//! Which panels are open, and what closing one puts an end to.

use portalspace_protocol::message::Action;

use super::Session;
use crate::Panel;

impl Session {
    pub fn is_open(&self, panel: Panel) -> bool {
        self.panels.contains(&panel)
    }

    pub(super) fn toggle(&mut self, panel: Panel) {
        if self.is_open(panel) { self.close(panel) } else { self.open(panel) }
    }

    pub(super) fn open(&mut self, panel: Panel) {
        self.panels.retain(|&open| open != panel);
        self.panels.push(panel);
    }

    pub(super) fn close(&mut self, panel: Panel) {
        self.panels.retain(|&open| open != panel);
        match panel {
            Panel::Menu => self.menu = None,
            Panel::Examine => self.examined = None,
            Panel::Popup if self.popups.len() > 1 => {
                self.popups.remove(0);
                self.open(panel);
            }
            Panel::Popup => self.popups.clear(),
            Panel::Vendor | Panel::Trade | Panel::Salvage => self.end_dealing(panel),
            Panel::Container => {
                if let Some(container) =
                    self.container.take().filter(|&guid| self.world.get(guid).is_some())
                {
                    self.out.act(Action::NoLongerViewingContents { container });
                }
            }
            _ => {}
        }
    }
}
