//! What only a server's staff may do: use their own channels, and teleport by the map.

use portalspace_base::{Frame, Landblock, Position, SharedSort};
use portalspace_protocol::message::{Action, BoolProperty, ClientMessage, GameEvent};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Refusal, activity::Activity};
use crate::{ChatKind, Coordinates, StaffChannel, context::Context};

const ARCH: BoolProperty = BoolProperty(45);
const SENTINEL: BoolProperty = BoolProperty(46);
const ADVOCATE: BoolProperty = BoolProperty(47);
/// A senior advocate, whom the game calls a player support representative.
const PSR: BoolProperty = BoolProperty(97);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StaffCommand {
    /// To the middle of that outdoor cell.
    Teleport(Coordinates),
    /// Joins a channel, or with `false` leaves it.
    Listen(StaffChannel, bool),
    /// Lists in the chat log who listens to a channel.
    ListListeners(StaffChannel),
    ListChannels,
    /// Asks which build the server runs.
    Version,
}

#[derive(Default)]
pub(crate) struct Staff {
    /// The channel whose listeners were last asked for, which the answer does not name.
    asked_about: Option<StaffChannel>,
}

impl Staff {
    pub(crate) fn may_teleport(cx: &Context) -> bool {
        is_any(&[BoolProperty::ADMIN, ARCH, PSR], cx)
    }

    /// ACE answers none of these from a player who may not ask, so the refusals are made here.
    pub(crate) fn handle_command(
        &mut self,
        command: StaffCommand,
        activity: &mut Activity,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        if !is_any(&[BoolProperty::ADMIN, ARCH, SENTINEL, ADVOCATE, PSR], cx) {
            return Err("Only the server's staff can do that".into());
        }
        match command {
            StaffCommand::Teleport(_) | StaffCommand::ListChannels if !Self::may_teleport(cx) => {
                return Err("Only the server's senior staff can do that".into());
            }
            StaffCommand::Teleport(to) => {
                // The server finds the height of the ground.
                let position = Position::outdoors(Landblock(0), Frame::at(to.place().extend(0.0)));
                let position = position.ok_or("That is off the map")?;
                activity
                    .halt_and_send(Action::AdvocateTeleport { name: String::new(), position }, cx);
            }
            StaffCommand::Listen(to, true) => cx.send(Action::AddChannel { channel: to.into() }),
            StaffCommand::Listen(to, false) => {
                cx.send(Action::RemoveChannel { channel: to.into() })
            }
            StaffCommand::ListListeners(channel) => {
                self.asked_about = Some(channel);
                cx.send(Action::ListChannels { channel: channel.into() });
            }
            StaffCommand::ListChannels => cx.send(Action::IndexChannels),
            StaffCommand::Version => cx.out.messages.push(ClientMessage::GetServerVersion),
        }
        Ok(())
    }

    pub(crate) fn handle_event(&self, event: &GameEvent, cx: &mut Context) {
        let (heading, names) = match event {
            GameEvent::ChannelList { names } => {
                let channel = self.asked_about.map_or("the channel", StaffChannel::name);
                (format!("Listening to {channel}"), names.clone())
            }
            GameEvent::ChannelIndex { lists } => {
                // There is a list for each of the player's ranks, and they overlap.
                let mut names = lists.concat();
                names.shared_sort_by(Ord::cmp);
                names.dedup();
                ("Staff channels".into(), names)
            }
            _ => return,
        };
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        cx.out.log(ChatKind::System, format!("{heading}: {names}."));
    }
}

fn is_any(ranks: &[BoolProperty], cx: &Context) -> bool {
    ranks.iter().any(|&rank| cx.character.flag(rank) == Some(true))
}
