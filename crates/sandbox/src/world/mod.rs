//! The running world. Each file here adds one part of its behaviour to [`World`].
//!
//! Most methods return `Option<()>` so that they can stop with `?` when something that they were
//! about to act on has gone; callers ignore the result.

mod announce;
mod appraise;
mod approach;
mod attack;
mod chat;
mod craft;
mod death;
mod describe;
mod enchantment;
mod fixture;
mod growth;
mod healing;
mod inventory;
mod latch;
mod magic;
mod mana;
mod monster;
mod movement;
mod packs;
mod player;
mod populate;
mod pose;
mod projectile;
mod recall;
mod refusal;
mod salvage;
mod shop;
mod sight;
mod society;
mod thing;
mod tools;
mod trade;
mod veteran;
mod writing;

use std::{collections::BTreeMap, net::SocketAddr, sync::Arc};

use fastrand::Rng;
use portalspace_base::{Guid, Position};
use portalspace_dat::Library;
use portalspace_physics::{self as physics, EventKind};
use portalspace_protocol::message::{Action, GameEvent, WeenieError};

pub(crate) use self::thing::Pool;
use self::{
    latch::Latch, monster::Monster, packs::Target, player::Player, populate::Site,
    projectile::Projectile, society::Society, thing::Thing,
};
use crate::{WorldFile, world_file::Range};

/// The least time between two rounds of everything that is polled, in seconds.
const TICK: f64 = 0.01;
/// A delay that puts something in the next batch of packets, in seconds.
const MOMENT: f64 = 0.005;

type Task = Box<dyn FnOnce(&mut World) -> Option<()> + Send>;

/// An encoded message on its way to a client.
pub(crate) struct Parcel {
    pub(crate) to: SocketAddr,
    pub(crate) queue: u16,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) struct World {
    pub(crate) library: Arc<Library>,
    pub(crate) file: Arc<WorldFile>,
    pub(crate) now: f64,
    pub(crate) outbox: Vec<Parcel>,
    /// Clients whose characters have been told to log off, since the lobby last looked.
    pub(crate) leaving: Vec<SocketAddr>,
    start: Position,
    marketplace: Position,
    sites: Vec<Site>,
    /// Everything that exists, with the bodies and belongings of absent characters.
    things: BTreeMap<Guid, Thing>,
    /// Every character, present or not.
    characters: BTreeMap<Guid, crate::character::Character>,
    players: BTreeMap<Guid, Player>,
    monsters: BTreeMap<Guid, Monster>,
    latches: BTreeMap<Guid, Latch>,
    society: Society,
    projectiles: BTreeMap<Guid, Projectile>,
    /// Moves monsters and projectiles. Players go where their clients say.
    physics: physics::World,
    /// By when they are due, in microseconds, then in the order that they were set.
    tasks: BTreeMap<(u64, u64), Task>,
    tasks_set: u64,
    next_tick: f64,
    next_item: u32,
    next_character: u32,
    rng: Rng,
}

impl World {
    pub(crate) fn advance(&mut self, now: f64) {
        self.now = self.now.max(now);
        while let Some(task) = self.tasks.first_entry().filter(|t| t.key().0 <= micros(self.now)) {
            task.remove()(self);
        }
        // An empty world rests.
        if self.now < self.next_tick || self.players.is_empty() {
            return;
        }
        self.next_tick = self.now + TICK;
        self.physics.update(self.now);
        while let Some(event) = self.physics.poll_event() {
            match event.kind {
                EventKind::Touched(other) => self.land_projectile(event.guid, Some(other)),
                EventKind::HitScenery => self.land_projectile(event.guid, None),
                _ => None,
            };
        }
        self.each(|world| &world.monsters, Self::tick_monster);
        self.each(|world| &world.latches, Self::tick_latch);
        self.each(|world| &world.players, Self::tick_player);
    }

    pub(crate) fn handle_action(&mut self, who: Guid, action: Action) -> Option<()> {
        if !self.players.get(&who)?.can_act() && !is_harmless(&action) {
            return self.refuse(who, &action, WeenieError::TOO_BUSY);
        }
        match action {
            Action::LoginComplete => self.materialise(who),
            Action::MoveToState(report) => self.move_to_state(who, &report),
            Action::AutonomousPosition { position, contact, .. } => {
                self.autonomous_position(who, position, contact)
            }
            Action::Jump(jump) => self.jump(who, jump.velocity),
            Action::TeleToLifestone => self.recall_to_lifestone(who),
            Action::TeleToMarketPlace => self.recall_to_marketplace(who),
            Action::TeleToHouse => self.complain(who, refusal::NO_HOUSE),
            Action::TeleToMansion => self.refuse_recall(who, refusal::NO_MANSION),
            Action::RecallAllegianceHometown => self.refuse_recall(who, refusal::NO_HOMETOWN),
            Action::TeleToPkArena => self.complain(who, refusal::NOT_A_PLAYER_KILLER),
            Action::TeleToPklArena => self.complain(who, refusal::NOT_PK_LITE),

            Action::Talk { text } => self.talk(who, text),
            Action::Emote { text } => self.emote(who, text, false),
            Action::SoulEmote { text } => self.emote(who, text, true),
            Action::Tell { text, name } => self.tell_by_name(who, &name, text),
            Action::TalkDirect { text, target } => self.tell_creature(who, target, text),
            Action::PingRequest => self.event(who, GameEvent::PingResponse),

            Action::Use { object } => self.begin_use(who, object),
            Action::UseWithTarget { object, target } => self.begin_use_on(who, object, target),
            Action::NoLongerViewingContents { container } => self.stop_viewing(who, container),
            Action::IdentifyObject { object } => self.appraise(who, object),
            Action::QueryHealth { object } => self.watch_health(who, object),
            Action::QueryItemMana { item } => self.report_mana(who, item),
            Action::PutItemInContainer { item, container, place } => {
                self.transfer(who, item, Target::Container { container, place, amount: None })
            }
            Action::StackableSplitToContainer { stack, container, place, amount } => self.transfer(
                who,
                stack,
                Target::Container { container, place, amount: Some(amount) },
            ),
            Action::StackableMerge { from, to, amount } => {
                self.transfer(who, from, Target::Stack { stack: to, amount })
            }
            Action::GetAndWieldItem { item, slots } => self.get_and_wield(who, item, slots),
            Action::DropItem { item } => self.drop_item(who, item, None),
            Action::StackableSplitTo3D { stack, amount } => {
                self.drop_item(who, stack, Some(amount))
            }
            Action::GiveObjectRequest { target, item, amount } => {
                self.begin_giving(who, target, item, amount)
            }
            Action::AddShortCut(shortcut) => self.set_shortcut(who, shortcut.index, Some(shortcut)),
            Action::RemoveShortCut { index } => self.set_shortcut(who, index, None),
            Action::Buy { vendor, items, .. } => self.buy(who, vendor, &items),
            Action::Sell { vendor, items } => self.sell(who, vendor, &items),
            Action::Salvage { tool, items } => self.salvage(who, tool, items),
            Action::OpenTradeNegotiations { partner } => self.propose_trade(who, partner),
            Action::AddToTrade { item, .. } => self.add_to_trade(who, item),
            Action::AcceptTrade { .. } => self.answer_trade(who, true),
            Action::DeclineTrade => self.answer_trade(who, false),
            Action::ResetTrade => self.reset_trade(who),
            Action::CloseTradeNegotiations => self.close_trade(who),

            Action::BookData { book } => {
                self.held_book(who, book).and_then(|()| self.read(who, book))
            }
            Action::BookPageData { book, page } => self.send_page(who, book, page),
            Action::BookAddPage { book } => self.add_page(who, book),
            Action::BookModifyPage { book, page, text } => self.write_page(who, book, page, text),
            Action::BookDeletePage { book, page } => self.delete_page(who, book, page),
            Action::SetInscription { object, text } => self.inscribe(who, object, text),

            Action::ChangeCombatMode { mode } => self.set_combat_mode(who, mode),
            Action::TargetedMeleeAttack { target, height, power }
            | Action::TargetedMissileAttack { target, height, accuracy: power } => {
                self.begin_attack(who, target, height, power)
            }
            Action::Suicide => self.begin_suicide(who),
            Action::CancelAttack => self.cancel_attack(who),
            Action::CastTargetedSpell { target, spell } => self.begin_cast(who, target, spell),
            Action::CastUntargetedSpell { spell } => self.begin_cast(who, who, spell),
            Action::AddSpellFavorite { spell, place, bar } => {
                self.add_to_bar(who, spell, place, bar)
            }
            Action::RemoveSpellFavorite { spell, bar } => self.take_off_bar(who, spell, bar),
            Action::RemoveSpell { spell } => self.forget_spell(who, spell),

            Action::RaiseAttribute { attribute, experience } => {
                self.raise_attribute(who, attribute, experience)
            }
            Action::RaiseVital { vital, experience } => self.raise_vital(who, vital, experience),
            Action::RaiseSkill { skill, experience } => self.raise_skill(who, skill, experience),
            Action::TrainSkill { skill, credits } => self.train_skill(who, skill, credits),

            Action::SetSingleCharacterOption { option, on } => self.set_option(who, option, on),
            Action::SpellbookFilter { filters } => {
                self.characters.get_mut(&who).map(|it| it.options.spellbook_filters = Some(filters))
            }
            Action::SetDesiredComponentLevel { class, amount } => {
                self.set_desired(who, class, amount)
            }
            Action::SetCharacterOptions(options) => {
                self.characters.get_mut(&who).map(|character| character.options = *options)
            }
            _ => self.handle_social_action(who, action),
        }
    }

    /// Answers a request that this server has no part for, so that none seems to have been lost.
    fn decline(&mut self, who: Guid, action: &Action) -> Option<()> {
        // A client sends this by itself, and the player has asked for nothing.
        if !matches!(action, Action::HouseQuery) {
            self.notice(who, "The practice server does not do that.".into());
        }
        self.refuse(who, action, WeenieError::NONE)
    }

    /// Gives the answer that a client waits for, if it waits for one.
    fn refuse(&mut self, who: Guid, action: &Action, error: WeenieError) -> Option<()> {
        match *action {
            Action::Use { .. }
            | Action::UseWithTarget { .. }
            | Action::CastTargetedSpell { .. }
            | Action::CastUntargetedSpell { .. }
            | Action::Buy { .. }
            | Action::Sell { .. } => self.use_done(who, error),
            Action::PutItemInContainer { item, .. }
            | Action::GetAndWieldItem { item, .. }
            | Action::DropItem { item }
            | Action::GiveObjectRequest { item, .. }
            | Action::StackableMerge { from: item, .. }
            | Action::StackableSplitToContainer { stack: item, .. }
            | Action::StackableSplitTo3D { stack: item, .. }
            | Action::StackableSplitToWield { stack: item, .. } => {
                self.item_failed(who, item, error)
            }
            Action::TargetedMeleeAttack { .. } | Action::TargetedMissileAttack { .. } => {
                self.event(who, GameEvent::AttackDone { error: WeenieError::ACTION_CANCELLED })
            }
            Action::Suicide | Action::TeleToLifestone | Action::TeleToMarketPlace => {
                self.complain(who, error)
            }
            _ => None,
        }
    }

    fn each<T>(
        &mut self,
        table: fn(&Self) -> &BTreeMap<Guid, T>,
        tick: fn(&mut Self, Guid) -> Option<()>,
    ) {
        for guid in table(self).keys().copied().collect::<Vec<_>>() {
            tick(self, guid);
        }
    }

    fn after(&mut self, delay: f64, task: impl FnOnce(&mut Self) -> Option<()> + Send + 'static) {
        self.tasks_set += 1;
        self.tasks.insert((micros(self.now + delay), self.tasks_set), Box::new(task));
    }

    /// Like [`after`](Self::after), but dropped if `guid` has gone or begun another life by then.
    fn after_for(
        &mut self,
        guid: Guid,
        delay: f64,
        task: impl FnOnce(&mut Self) -> Option<()> + Send + 'static,
    ) -> Option<()> {
        let instance = self.things.get(&guid)?.sequences.instance;
        self.after(delay, move |world| {
            let thing = world.things.get(&guid)?;
            (thing.sequences.instance == instance && thing.position().is_some())
                .then(|| task(world))?
        });
        Some(())
    }

    fn roll(&mut self, [least, most]: Range) -> u32 {
        self.rng.u16(least..=most).into()
    }
}

/// Whether a player who is dead, logging off or in portal space may still do this.
fn is_harmless(action: &Action) -> bool {
    matches!(
        action,
        Action::LoginComplete
            | Action::Talk { .. }
            | Action::Tell { .. }
            | Action::TalkDirect { .. }
            | Action::ChatChannel { .. }
            | Action::ConfirmationResponse { .. }
            | Action::AllegianceUpdateRequest { .. }
            | Action::PingRequest
            | Action::IdentifyObject { .. }
            | Action::QueryHealth { .. }
            | Action::QueryItemMana { .. }
            | Action::SetSingleCharacterOption { .. }
            | Action::AddSpellFavorite { .. }
            | Action::RemoveSpellFavorite { .. }
            | Action::SetCharacterOptions(_)
    )
}

fn micros(seconds: f64) -> u64 {
    (seconds * 1e6) as u64
}
