//! What the page can ask of the game.

use glam::Vec2;
use portalspace_base::Guid;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    BarberCommand, BookCommand, BulkCommand, ChessCommand, ContractCommand, Control, Coordinates,
    CreationCommand, Event, HouseCommand, SocialCommand, SpellCommand, StaffCommand, Stat,
    WornSlot,
    chat::typed::{self, Typed},
    text,
};

/// Whatever a key or a window can ask of the game. Scripts write these as JSON, so the names are
/// part of the scripting interface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    /// Makes a character of the first heritage and a ready-made template, with random looks.
    CreateCharacter {
        name: String,
        sex: Sex,
    },
    Enter(Guid),
    #[serde(rename = "design")]
    Creation(CreationCommand),
    /// The server keeps a deleted character for a while, and until then can restore it.
    Delete(Guid),
    Restore(Guid),
    /// Back to the character list.
    LogOff,
    Disconnect,

    Press(Control),
    Release(Control),
    /// Lets go of everything, with no click or jump: the page has lost the keyboard.
    ReleaseAll,
    /// Where the pointer is, in the viewport's pixels; `None` when it is not over the world.
    #[serde(skip)]
    Point(Option<Vec2>),
    /// The pointer moved by this many pixels.
    #[serde(skip)]
    Drag(Vec2),
    /// Turns the view right and up by these degrees, and with it a player who is on the move.
    #[serde(skip)]
    Look(Vec2),
    /// Multiplies the camera's distance.
    #[serde(skip)]
    Zoom(f32),
    /// Turns the player to a compass heading, as steering with the mouse does.
    Face(f32),

    Select(Option<Guid>),
    /// Selects the object and does what a double-click does.
    Activate(Guid),
    Do(Verb, Guid),
    Items(ItemCommand),
    Bulk(BulkCommand),
    /// Opens the object's menu at a pixel.
    OpenMenu(Guid, #[ts(as = "[f32; 2]")] Vec2),
    Close(Panel),
    /// A line typed into the chat box, slash commands included.
    Say(String),
    Recall,
    Social(SocialCommand),
    /// Answers the question with that id.
    Answer(u32, bool),
    Book(BookCommand),
    House(HouseCommand),
    /// Writes on what is being examined.
    Inscribe(String),
    Contracts(ContractCommand),
    Barber(BarberCommand),
    Chess(ChessCommand),
    Staff(StaffCommand),

    ShowOnMap(Coordinates),
    /// Has the chat say how long the server takes to answer.
    Ping,
    /// Chooses the title that others see.
    SetTitle(u32),
    /// Begins the count of experience an hour again.
    RestartCount,

    Cast(u32),
    /// Casts a spell on this creature or item, whatever is selected.
    CastOn(u32, Guid),
    /// Casts each helpful spell of a bar in turn, or stops that. With no bar, it is the one on show.
    CastBar(Option<usize>),
    Spells(SpellCommand),
    /// Spends the experience for so many points, or for as many as are left to buy.
    Raise {
        stat: Stat,
        points: u32,
    },
    /// Spends credits on a skill.
    Train(u32),
    /// Power or accuracy, from 0 to 1.
    SetPower(f32),
    SetRepeat(bool),
}

impl Command {
    /// Whether it only moves the pointer or the view. These come many times a second, and change
    /// nothing that a window shows.
    pub fn is_aiming(&self) -> bool {
        matches!(self, Self::Point(_) | Self::Drag(_) | Self::Look(_) | Self::Zoom(_))
    }

    /// Why the text in this command will not be sent. A field keeps such text, to be mended.
    pub fn objection(&self) -> Option<String> {
        use HouseCommand::{Boot, SetGuest, SetStorage};
        use SocialCommand::{AddFriend, Found, Squelch};
        match self {
            // The chat rooms have a protocol of their own, which carries any script.
            Self::Say(line) if matches!(typed::parse(line.trim()), Ok(Typed::Room(..))) => None,
            Self::Say(words)
            | Self::Inscribe(words)
            | Self::Book(BookCommand::Write(words))
            | Self::House(SetGuest(words, _) | SetStorage(words, _) | Boot(Some(words)))
            | Self::Social(Found(words) | AddFriend(words) | Squelch(words)) => {
                text::objection(words)
            }
            _ => None,
        }
    }

    /// What to tell a player who asks this outside the world, if they would wonder why nothing happened.
    pub fn refusal_outside_world(&self) -> Option<Event> {
        // Every command is named, so that a new one cannot be forgotten.
        let worth_a_word = match self {
            Self::Press(control) => matches!(
                control,
                Control::Select
                    | Control::SelectAndUse
                    | Control::Use
                    | Control::PickUp
                    | Control::Examine
                    | Control::NextMonster
                    | Control::ToggleCombat
                    | Control::AttackLow
                    | Control::AttackMedium
                    | Control::AttackHigh
            ),
            Self::Select(_)
            | Self::Activate(_)
            | Self::Do(..)
            | Self::Items(_)
            | Self::Bulk(_)
            | Self::ShowOnMap(_)
            | Self::Ping
            | Self::SetTitle(_)
            | Self::RestartCount
            | Self::CastBar(_)
            | Self::OpenMenu(..)
            | Self::Social(_)
            | Self::Say(_)
            | Self::Book(_)
            | Self::House(_)
            | Self::Inscribe(_)
            | Self::Contracts(_)
            | Self::Barber(_)
            | Self::Chess(_)
            | Self::Staff(_)
            | Self::Spells(_)
            | Self::Raise { .. }
            | Self::Train(_)
            | Self::Recall
            | Self::Cast(_)
            | Self::CastOn(..)
            | Self::Face(_)
            | Self::LogOff => true,
            Self::CreateCharacter { .. }
            | Self::Enter(_)
            | Self::Creation(_)
            | Self::Delete(_)
            | Self::Restore(_)
            | Self::Disconnect
            | Self::Release(_)
            | Self::ReleaseAll
            | Self::Point(_)
            | Self::Drag(_)
            | Self::Look(_)
            | Self::Zoom(_)
            | Self::Close(_)
            | Self::Answer(..)
            | Self::SetPower(_)
            | Self::SetRepeat(_) => false,
        };
        worth_a_word.then(|| Event::Toast("Not in world".into()))
    }
}

/// What the item windows ask for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ItemCommand {
    /// What dragging an item does. With no `amount`, a whole stack goes.
    Move {
        item: Guid,
        to: Destination,
        #[ts(optional = nullable)]
        amount: Option<u16>,
    },
    /// Shows a side pack, or with the player's guid the main pack. What is picked up goes there.
    /// It also shows a pack inside the open container.
    ShowPack(Guid),
    /// How much of the selected stack the verbs move, or with `None` all of it.
    SetAmount(Option<u16>),
    /// Makes a new stack of that amount of the selection, or else of half of it.
    Split,
    /// Empties the open container into the packs.
    TakeAll,
    UseShortcut(usize),
    ClearShortcut(usize),
    Buy {
        item: Guid,
        amount: u16,
    },
    AddToBasket {
        item: Guid,
        amount: u16,
    },
    BuyBasket,
    EmptyBasket,
    /// Puts the spell components that the player is short of in the basket.
    FillComponents,
    /// Has the server appraise all belongings, for as long as the pack is open.
    AppraiseAll,
    /// Sells what has been moved to the vendor.
    Sell,
    /// Salvages what has been moved to the salvage tool.
    Salvage,
    /// Takes an item out of the basket, or off the list for selling or salvaging.
    Withdraw(Guid),
    AcceptTrade,
    DeclineTrade,
    /// Empties both sides of the trade.
    ResetTrade,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Destination {
    /// The end of a pack or of the open container. The main pack has the player's guid.
    Into(Guid),
    /// Merges with a stack, enters a pack, takes an item's place, or is given to a creature.
    Onto(Guid),
    Slot(WornSlot),
    /// Whichever slot suits it.
    Body,
    Ground,
    Shortcut(usize),
    Vendor,
    Trade,
    Salvage,
}

/// Something that can be done to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Verb {
    Use,
    /// Starts choosing what to use it on.
    UseOn,
    PickUp,
    Attack,
    Wield,
    Unwield,
    Drop,
    Examine,
    Buy,
    AddToBasket,
    /// Lists it for sale.
    Sell,
    /// Asks a player to trade.
    Trade,
    /// Casts the spell that is built into a wielded wand.
    Cast,
    /// Adds it to the trade.
    Offer,
    /// Lists it for salvage.
    Salvage,
}

/// Something that can be open on the screen: a window, a menu or a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Panel {
    Inventory,
    Container,
    Examine,
    Book,
    Vendor,
    Trade,
    Salvage,
    Sheet,
    Spellbook,
    Social,
    House,
    Contracts,
    Barber,
    Chess,
    Map,
    Options,
    Keys,
    ChatTabs,
    AddOns,
    /// One of the windows that add-ons fill, by its number.
    AddOn(u8),
    Debug,
    Menu,
    /// A message from the server that waits to be read.
    Popup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Sex {
    Male,
    Female,
}
