//! Tells the player when a death has deepened their vitae, which the server does not put in words.

use portalspace_protocol::message::GameEvent;

use crate::{ChatKind, context::Context};

/// The penalty after the last event, in percent.
#[derive(Default)]
pub(crate) struct VitaeWatch(u32);

impl VitaeWatch {
    pub(crate) fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        let percent = cx.character.vitae().map_or(0, |it| it.percent);
        let has_deepened = percent > std::mem::replace(&mut self.0, percent);
        if has_deepened && matches!(event, GameEvent::MagicUpdateEnchantment(_)) {
            let line = format!(
                "Vitae weakens your skills and vitals by {percent}%. Earning experience wears it off."
            );
            cx.out.log(ChatKind::System, line);
        }
    }
}
