//! Holds the player on entering the world and in a teleport, until the destination has loaded.

use portalspace_protocol::message::{Action, Sequence};

use super::Session;

/// Seconds to wait for the picture once the ground is there. The rest can arrive in view.
const VIEW_PATIENCE: f64 = 20.0;

pub(super) enum Arrival {
    /// The position that has this teleport counter is yet to come.
    Announced(Sequence),
    /// `shown_since` is when the first scene of the destination was made.
    Loading {
        shown_since: Option<f64>,
    },
    Done,
}

impl Session {
    pub(super) fn begin_teleport(&mut self, teleport: Sequence) {
        self.arrival = Arrival::Announced(teleport);
        self.steering.forget_keys();
        self.world.physics.stop(self.player());
        self.interaction.abandon(self.now);
        self.combat.abandon();
        self.interaction.tool = None;
        self.questions.withdraw_own();
        self.close(crate::Panel::Menu);
        // The server keeps what is left behind known for a while, but it is out of reach.
        if self.selection.is_some_and(|guid| guid != self.player() && !self.is_carried(guid)) {
            self.set_selection(None);
        }
    }

    pub(super) fn update_arrival(&mut self, view_pending: bool) {
        match &mut self.arrival {
            Arrival::Announced(teleport) => {
                let player = self.world.get(self.world.player);
                if player
                    .is_some_and(|player| !teleport.is_after(player.physics.sequences.teleport))
                {
                    self.arrival = Arrival::Loading { shown_since: None };
                }
            }
            Arrival::Loading { shown_since } if self.world.player_body().is_some() => {
                // What the page says of its picture holds for this place only after it has seen a scene of it.
                let seen = shown_since
                    .is_some_and(|since| !view_pending || self.now - since > VIEW_PATIENCE);
                shown_since.get_or_insert(self.now);
                if seen && self.world.is_ready() {
                    self.arrival = Arrival::Done;
                    self.out.act(Action::LoginComplete);
                    // ACE judges the height of a first jump by the last place that was reported.
                    self.last_report = None;
                    self.fetch_tables();
                }
            }
            Arrival::Loading { .. } | Arrival::Done => {}
        }
    }
}
