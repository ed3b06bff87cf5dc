//! The player's packs, what they wear, and the chest or corpse that they have open.
//!
//! Nothing moves until the server says so. An item is only marked as waiting, so a refusal leaves
//! it where it was.

mod equipment;
mod moves;
mod refusals;

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent};

pub use self::equipment::WornSlot;
use self::{equipment::Swap, refusals::Refusals};
pub(crate) use self::{equipment::worn_in_place_of, moves::Lot};
use super::activity::Activity;
use crate::{
    Class, Object, Panel,
    context::{Context, MoveAnswer},
    world::World,
};

#[derive(Default)]
pub(crate) struct Inventory {
    shown_pack: Option<Guid>,
    /// The open chest or corpse.
    container: Option<Guid>,
    /// A pack inside it that is on show.
    inner_pack: Option<Guid>,
    swap: Option<Swap>,
    purchase: Option<Purchase>,
    refusals: Refusals,
}

/// Goods that were bought for a side pack. The server puts all goods in the main pack if it can.
struct Purchase {
    class: u32,
    pack: Guid,
    /// The items of that class that the player had before.
    owned: Vec<Guid>,
}

impl Inventory {
    /// The side pack that is being shown, or else the player.
    pub(crate) fn shown_pack(&self, world: &World) -> Guid {
        self.shown_pack.filter(|&pack| world.is_carried(pack)).unwrap_or(world.player)
    }

    pub(crate) fn container(&self) -> Option<Guid> {
        self.container
    }

    /// The open container, or the pack inside it that is on show.
    pub(crate) fn shown_container(&self, world: &World) -> Option<Guid> {
        self.inner_pack.filter(|&pack| self.is_in_open_container(pack, world)).or(self.container)
    }

    /// Whether it has more to send, or a refusal to tell of.
    pub(crate) fn is_busy(&self) -> bool {
        self.swap.is_some() || self.purchase.is_some() || self.refusals.awaits_reason()
    }

    /// Whether an object is carried, or in the open container.
    pub(crate) fn is_at_hand(&self, guid: Guid, world: &World) -> bool {
        world.is_carried(guid) || self.is_in_open_container(guid, world)
    }

    /// Whether an object is there for the taking.
    pub(crate) fn is_loose(&self, object: &Object, world: &World) -> bool {
        let lies =
            object.reported_position().is_some() || self.is_in_open_container(object.guid, world);
        object.class() == Class::Item && lies && !world.is_carried(object.guid)
    }

    pub(crate) fn show_pack(&mut self, pack: Guid, cx: &mut Context) {
        let is_pack = cx.world.get(pack).is_some_and(Object::is_pack);
        if Some(pack) == self.container || is_pack && self.is_in_open_container(pack, &cx.world) {
            self.inner_pack = Some(pack);
        } else if pack == cx.world.player || is_pack {
            self.shown_pack = Some(pack);
            cx.panels.open(Panel::Inventory);
        }
    }

    /// Has what is being bought of `good` moved to `pack` when it arrives.
    pub(crate) fn await_purchase(&mut self, good: Guid, pack: Guid, world: &World) {
        self.purchase = world.get(good).filter(|_| pack != world.player).map(|good| {
            let class = good.info.class;
            let owned = world.carried().filter(|it| it.info.class == class).map(Object::guid);
            Purchase { class, pack, owned: owned.collect() }
        });
    }

    /// `moved` is the move that the event ends, if it ends one.
    pub(crate) fn handle_event(
        &mut self,
        event: &GameEvent,
        moved: Option<MoveAnswer>,
        cx: &mut Context,
    ) {
        let refused = moved.filter(|answer| answer.refused).map(|answer| answer.item);
        if let Some(item) = refused {
            self.swap.take_if(|swap| swap.is_held_up_by(item));
        }
        self.refusals.handle_event(event, refused, cx);
        match *event {
            // Our own packs are listed this way too, some before they are created.
            GameEvent::ViewContents { container, .. }
                if cx.world.position(container).is_some() && !cx.world.is_carried(container) =>
            {
                (self.container, self.inner_pack) = (Some(container), None);
                cx.panels.open(Panel::Container);
            }
            GameEvent::CloseGroundContainer { container } if self.container == Some(container) => {
                self.container = None;
                cx.panels.close(Panel::Container);
            }
            _ => {}
        }
    }

    /// Tells the server when the player has closed the container.
    pub(crate) fn follow_panel(&mut self, cx: &mut Context) {
        let Some(container) = self.container else { return };
        let object = cx.world.get(container);
        let stands = object.is_some_and(|it| it.is_drawn() && it.reported_position().is_some());
        if !cx.panels.keep_open_if(Panel::Container, stands) {
            self.container = None;
            if object.is_some() {
                cx.send(Action::NoLongerViewingContents { container });
            }
        }
    }

    pub(crate) fn update(&mut self, activity: &mut Activity, cx: &mut Context) {
        self.refusals.update(cx);
        self.finish_swap(activity, cx);
        if let Some(purchase) = self.purchase.take_if(|_| !cx.requests.awaits_use_done()) {
            self.put_purchase_away(&purchase, activity, cx);
        }
    }

    fn put_purchase_away(&self, purchase: &Purchase, activity: &mut Activity, cx: &mut Context) {
        let Purchase { class, pack, owned } = purchase;
        let bought = cx.world.carried().filter(|it| {
            it.info.class == *class && it.info.container != Some(*pack) && !owned.contains(&it.guid)
        });
        for lot in bought.map(|it| Lot::of(it, None)).collect::<Vec<_>>() {
            // What does not fit there stays where the server has put it.
            let _ = self.put(lot, *pack, None, activity, cx);
        }
    }

    fn is_in_open_container(&self, guid: Guid, world: &World) -> bool {
        world.owners(guid).any(|owner| Some(owner) == self.container)
    }
}
