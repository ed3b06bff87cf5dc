//! Which panels are open. A feature notices in its `update` that its panel has been closed.

use crate::Panel;

/// Oldest first.
#[derive(Default)]
pub(crate) struct OpenPanels(Vec<Panel>);

impl OpenPanels {
    pub(crate) fn is_open(&self, panel: Panel) -> bool {
        self.0.contains(&panel)
    }

    pub(crate) fn all(&self) -> &[Panel] {
        &self.0
    }

    /// Opening a panel that is open already makes it the newest.
    pub(crate) fn open(&mut self, panel: Panel) {
        self.close(panel);
        self.0.push(panel);
    }

    pub(crate) fn close(&mut self, panel: Panel) {
        self.0.retain(|&open| open != panel);
    }

    pub(crate) fn toggle(&mut self, panel: Panel) {
        if self.is_open(panel) { self.close(panel) } else { self.open(panel) }
    }

    /// For a feature whose state lasts as long as its panel: closes the panel unless its subject is
    /// still `present`, and gives whether it is open.
    pub(crate) fn keep_open_if(&mut self, panel: Panel, present: bool) -> bool {
        if !present {
            self.close(panel);
        }
        self.is_open(panel)
    }
}
