//! Which permission an add-on needs for a command. A command is judged by what it would do now, since
//! one double-click or drag can wield an item or give it away. What is not named here is refused.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, Channel};
use serde::Serialize;
use ts_rs::TS;

use super::Session;
use crate::{
    BulkCommand, Command, Control, Destination, ItemCommand, Object, Panel, SpellChoice,
    SpellCommand, Stance, Verb,
    chat::typed::{self, Typed},
    features::activity::armed_for,
};

/// What a player can allow an add-on to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Permission {
    Read,
    Chat,
    Speak,
    Move,
    Cast,
    Fight,
    Items,
    Give,
}

const PLAYERS_CHANNELS: [Channel; 6] = [
    Channel::FELLOWSHIP,
    Channel::PATRON,
    Channel::VASSALS,
    Channel::MONARCH,
    Channel::CO_VASSALS,
    Channel::ALLEGIANCE,
];

impl Session {
    /// `None` for what only the player may do.
    pub fn permission_for(&self, command: &Command) -> Option<Permission> {
        use Permission::{Cast, Fight, Give, Items, Move, Read};
        let needed = match *command {
            Command::Press(control) | Command::Release(control) => self.for_control(control)?,
            Command::Face(_) | Command::Recall => Move,
            // The click would use the tool that waits for its target.
            Command::Select(Some(_)) | Command::Items(ItemCommand::ShowPack(_))
                if self.is_targeting() =>
            {
                self.for_tool(self.activity.armed_tool()?)
            }
            Command::Select(_) | Command::ShowOnMap(_) | Command::Ping => Read,
            Command::Close(Panel::Popup | Panel::AddOns | Panel::AddOn(_) | Panel::Chess) => {
                return None;
            }
            Command::Close(_) => Read,
            Command::Activate(guid) => self.for_verb(self.default_verb(guid), guid)?,
            Command::Do(verb, guid) => self.for_verb(verb, guid)?,
            Command::Items(command) => self.for_items(command)?,
            Command::Bulk(BulkCommand::Move(to)) if !self.stays_with_player(to) => Give,
            Command::Bulk(_) => Items,
            Command::Say(ref line) => self.for_line(line)?,
            Command::Cast(spell) | Command::CastOn(spell, _) => self.for_spell(spell),
            Command::CastBar(_) | Command::Spells(SpellCommand::ShowBar(_)) => Cast,
            Command::SetPower(_) => Fight,
            _ => return None,
        };
        // These could put another question in the place of the one that the player is reading.
        let could_ask = matches!(needed, Items | Give)
            || needed == Move && matches!(command, Command::Activate(_) | Command::Do(..));
        (!could_ask || !self.cx.questions.has_own()).then_some(needed)
    }

    fn for_control(&self, control: Control) -> Option<Permission> {
        use Control::*;
        Some(match control {
            Forward | Backward | SidestepLeft | SidestepRight | TurnLeft | TurnRight | Walk
            | Autorun | Stop | Jump | Crouch | Sit | LieDown => Permission::Move,
            Wave => Permission::Speak,
            ToggleCombat if armed_for(&self.cx.world) == Stance::Magic => Permission::Cast,
            ToggleCombat | AttackLow | AttackMedium | AttackHigh => Permission::Fight,
            ClosestMonster | NextMonster | PreviousMonster | LastAttacker | ClosestCorpse
            | NextCorpse | PreviousCorpse | ClosestItem | NextItem | PreviousItem
            | ClosestPlayer | NextPlayer | PreviousPlayer | NextInView | PreviousInView
            | Inventory | Sheet | Spellbook | Social | Contracts | Map => Permission::Read,
            _ => return None,
        })
    }

    fn for_verb(&self, verb: Verb, guid: Guid) -> Option<Permission> {
        Some(match verb {
            Verb::Examine => Permission::Read,
            Verb::Attack => Permission::Fight,
            Verb::Use if !self.inventory.is_at_hand(guid, &self.cx.world) => Permission::Move,
            Verb::Use | Verb::PickUp | Verb::Wield | Verb::Unwield => Permission::Items,
            Verb::UseOn => self.for_tool(guid),
            Verb::Cast => self.for_spell(self.object(guid)?.own_spell()?),
            Verb::Drop
            | Verb::Buy
            | Verb::AddToBasket
            | Verb::Sell
            | Verb::Trade
            | Verb::Offer
            | Verb::Salvage => Permission::Give,
        })
    }

    fn for_tool(&self, tool: Guid) -> Permission {
        let spell = self.object(tool).and_then(Object::own_spell);
        spell.map_or(Permission::Items, |spell| self.for_spell(spell))
    }

    fn for_spell(&self, spell: u32) -> Permission {
        // Rings and walls have no target, and a curse on armour has no creature for one.
        let attacks = |it: SpellChoice| {
            it.harmful || matches!(it.school, "War" | "Void") || it.seconds > 0 && !it.beneficial
        };
        if self.spell(spell).is_some_and(attacks) { Permission::Fight } else { Permission::Cast }
    }

    fn for_items(&self, command: ItemCommand) -> Option<Permission> {
        use ItemCommand as It;
        Some(match command {
            It::ShowPack(_) | It::AppraiseAll => Permission::Read,
            // To drag a vendor's goods into a pack is to buy them.
            It::Move { item, to, .. }
                if self.stays_with_player(to) && !self.vendor.sells(self.object(item)?) =>
            {
                Permission::Items
            }
            It::SetAmount(_) | It::Split | It::TakeAll | It::Withdraw(_) => Permission::Items,
            It::Move { to: Destination::Shortcut(_), .. }
            | It::UseShortcut(_)
            | It::ClearShortcut(_) => return None,
            It::Move { .. }
            | It::Buy { .. }
            | It::AddToBasket { .. }
            | It::BuyBasket
            | It::EmptyBasket
            | It::FillComponents
            | It::Sell
            | It::Salvage
            | It::AcceptTrade
            | It::DeclineTrade
            | It::ResetTrade => Permission::Give,
        })
    }

    /// A pack or a stack that is listed for sale or trade would take along whatever joined it.
    fn stays_with_player(&self, to: Destination) -> bool {
        let is_listed =
            |it| self.vendor.lists(it) || self.trade.lists(it) || self.salvage.lists(it);
        match to {
            Destination::Body | Destination::Slot(_) => true,
            Destination::Into(guid) | Destination::Onto(guid) => {
                (guid == self.player() || self.is_carried(guid))
                    && !is_listed(guid)
                    && !self.cx.world.owners(guid).any(is_listed)
            }
            _ => false,
        }
    }

    fn for_line(&self, line: &str) -> Option<Permission> {
        Some(match typed::parse(line.trim()) {
            // The server takes speech that begins with this as a command, and "/say" or a gesture
            // in front of it is taken off before it is sent.
            Ok(Typed::Speech(text)) if text.contains('@') => return None,
            Ok(Typed::Act(Action::ChatChannel { channel, .. }))
                if PLAYERS_CHANNELS.contains(&channel) =>
            {
                Permission::Speak
            }
            Ok(
                Typed::Speech(_)
                | Typed::Tell { .. }
                | Typed::TellSelection(_)
                | Typed::Reply(_)
                | Typed::Retell(_)
                | Typed::Room(..)
                | Typed::Act(Action::Emote { .. }),
            ) => Permission::Speak,
            Ok(Typed::Recall(_)) => Permission::Move,
            Ok(Typed::Locate | Typed::LocateCorpse) => Permission::Read,
            Ok(Typed::Command(command)) => self.permission_for(&command)?,
            _ => return None,
        })
    }
}
