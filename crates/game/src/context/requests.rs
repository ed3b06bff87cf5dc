//! What the server has been asked and has not yet answered.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent, ServerMessage};

use crate::world::World;

/// Seconds after which an answer is not coming.
const ANSWER_LIMIT: f64 = 20.0;

#[derive(Default)]
pub(crate) struct PendingRequests {
    moves: Vec<PendingMove>,
    /// How many UseDone events are due. Each request gets one, even one that has been replaced.
    uses: u32,
    last_use: f64,
    /// The last stack that was merged away whole.
    merged_away: Option<Guid>,
}

/// An item that the server has been asked to move.
struct PendingMove {
    item: Guid,
    /// The container in which it will take up a new place.
    into: Option<Guid>,
    /// The stack that it is to be merged with.
    stack: Option<Guid>,
    since: f64,
}

/// The server's answer to a request to move an item.
#[derive(Clone, Copy)]
pub(crate) struct MoveAnswer {
    pub(crate) item: Guid,
    pub(crate) refused: bool,
    /// The stack that has taken in all of it.
    pub(crate) merged_into: Option<Guid>,
}

impl PendingRequests {
    pub(crate) fn is_moving(&self, item: Guid) -> bool {
        self.moves.iter().any(|it| it.item == item)
    }

    pub(crate) fn is_moving_anything(&self) -> bool {
        !self.moves.is_empty()
    }

    /// Each item that is on its way into a container, and that container.
    pub(crate) fn arrivals(&self) -> impl Iterator<Item = (Guid, Guid)> {
        self.moves.iter().filter_map(|it| Some((it.item, it.into?)))
    }

    /// Whether a use, a spell or a deal with a vendor is still unanswered.
    pub(crate) fn awaits_use_done(&self) -> bool {
        self.uses > 0
    }

    pub(super) fn note(&mut self, action: &Action, world: &World, now: f64) {
        let (item, into) = match *action {
            Action::Use { .. }
            | Action::UseWithTarget { .. }
            | Action::CastTargetedSpell { .. }
            | Action::CastUntargetedSpell { .. }
            | Action::Buy { .. }
            | Action::Sell { .. } => return (self.uses, self.last_use) = (self.uses + 1, now),
            Action::PutItemInContainer { item, container, .. } => {
                let stays = world.get(item).is_some_and(|it| it.info.container == Some(container));
                (item, (!stays).then_some(container))
            }
            Action::StackableSplitToContainer { stack, container, .. } => (stack, Some(container)),
            Action::GetAndWieldItem { item, .. }
            | Action::DropItem { item }
            | Action::GiveObjectRequest { item, .. }
            | Action::AddToTrade { item, .. }
            | Action::StackableMerge { from: item, .. }
            | Action::StackableSplitTo3D { stack: item, .. }
            | Action::StackableSplitToWield { stack: item, .. } => (item, None),
            _ => return,
        };
        self.moves.retain(|it| it.item != item);
        let stack = if let Action::StackableMerge { to, .. } = *action { Some(to) } else { None };
        self.moves.push(PendingMove { item, into, stack, since: now });
    }

    /// Gives the move that `message` ends, if it ends one.
    pub(crate) fn handle_message(
        &mut self,
        message: &ServerMessage,
        player: Guid,
    ) -> Option<MoveAnswer> {
        let (item, refused) = match *message {
            ServerMessage::SetStackSize { object, .. }
            | ServerMessage::InventoryRemoveObject { object } => (object, false),
            ServerMessage::Event { ref event, .. } => match *event {
                GameEvent::UseDone { .. } => {
                    self.uses = self.uses.saturating_sub(1);
                    return None;
                }
                GameEvent::InventoryPutObjInContainer { item, .. }
                | GameEvent::WieldObject { item, .. }
                | GameEvent::InventoryPutObjectIn3D { item }
                | GameEvent::AddToTrade { item, .. } => (item, false),
                // A refused merge can name the other stack, and a refused purchase names the player.
                GameEvent::InventoryServerSaveFailed { item, .. }
                | GameEvent::TradeFailure { item, .. } => match self.moves.first() {
                    Some(oldest) if item != player && !self.is_moving(item) => (oldest.item, true),
                    _ => (item, true),
                },
                _ => return None,
            },
            _ => return None,
        };
        let ended = self.moves.extract_if(.., |it| it.item == item).last();
        let is_gone = matches!(message, ServerMessage::InventoryRemoveObject { .. });
        let merged_into = ended.and_then(|it| it.stack).filter(|_| is_gone);
        self.merged_away = merged_into.and(Some(item)).or(self.merged_away);
        Some(MoveAnswer { item, refused, merged_into })
    }

    /// After a stack from the ground or a container has joined one of the player's, ACE describes
    /// it once more, though it has been destroyed.
    pub(crate) fn is_ghost(&mut self, message: &ServerMessage) -> bool {
        let ServerMessage::ObjectCreate(object) = message else { return false };
        self.merged_away.take_if(|&mut stack| stack == object.guid).is_some()
    }

    /// Gives whether an answer has been given up on.
    pub(crate) fn update(&mut self, now: f64) -> bool {
        let before = (self.moves.len(), self.uses);
        self.moves.retain(|it| now - it.since < ANSWER_LIMIT);
        if now - self.last_use > ANSWER_LIMIT {
            self.uses = 0;
        }
        before != (self.moves.len(), self.uses)
    }
}
