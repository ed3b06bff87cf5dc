//! One character's stay in the world: the features, and the order in which they are called.
//!
//! `Session` has no rules of its own. This file lists what each feature is told of, `commands.rs`,
//! `controls.rs` and `verbs.rs` send the player's wishes to the right one, and `views.rs` is what
//! panels read. `scripts.rs` and `permissions.rs` do the like for scripts and add-ons.

mod commands;
mod controls;
mod permissions;
mod scripts;
mod verbs;
mod views;

use std::rc::Rc;

use portalspace_base::{Guid, scene::Source};
use portalspace_dat::Library;
use portalspace_physics::EventKind;
use portalspace_protocol::message::ServerMessage;

pub use self::permissions::Permission;
use crate::{
    Effect, Event, FailureReason, Options, Panel, Phase, Radar, Voice,
    chat::{self, Listener},
    context::{Arrival, Context},
    event::Outbox,
    features::{
        activity::Activity,
        advancement::Advancement,
        appraisals::Appraisals,
        attempt::Attempt,
        barber::Barber,
        book::Book,
        bulk::{Bulk, Handlers},
        career::Career,
        changes::Changes,
        chess::Chess,
        contracts::Contracts,
        environs::Environs,
        examine::Examine,
        housing::Housing,
        inventory::Inventory,
        menu::ContextMenu,
        milestones::Milestones,
        ping::Ping,
        pointer::Pointer,
        popups::Popups,
        salvage::Salvage,
        shortcuts::Shortcuts,
        social::Social,
        sound::Sounds,
        speech::Speech,
        spellbook::Spellbook,
        spellbook::expiry::ExpiryWarning,
        staff::Staff,
        targeting::Targeting,
        trade::Trade,
        vendor::Vendor,
        view::View,
        vitae::VitaeWatch,
        wayfinding::Wayfinding,
    },
};

/// Seconds between steps: just over the physics' shortest. The beat is fixed, so that the same keys
/// lead to the same place at any frame rate.
const BEAT: f64 = 0.033_34;
/// A frame that is further behind than this many steps takes longer ones.
const MAX_STEPS: f64 = 12.0;
/// Seconds. The physics skips a longer gap, which steps would hide from it.
const LONGEST_FRAME: f64 = 2.0;

/// How often views are revised while a cooldown counts down.
const TICKS_A_SECOND: f64 = 2.0;

/// What panels read. To change anything they send a [`Command`](crate::Command).
pub struct Session {
    cx: Context,
    stepped_at: f64,
    /// Whether records were awaited in the last frame.
    was_fetching: bool,
    activity: Activity,
    advancement: Advancement,
    barber: Barber,
    appraisals: Appraisals,
    attempt: Attempt,
    changes: Changes,
    book: Book,
    bulk: Bulk,
    career: Career,
    chess: Chess,
    contracts: Contracts,
    environs: Environs,
    examine: Examine,
    expiry: ExpiryWarning,
    housing: Housing,
    inventory: Inventory,
    menu: ContextMenu,
    milestones: Milestones,
    ping: Ping,
    vitae: VitaeWatch,
    pointer: Pointer,
    popups: Popups,
    salvage: Salvage,
    shortcuts: Shortcuts,
    social: Social,
    sounds: Sounds,
    speech: Speech,
    spellbook: Spellbook,
    staff: Staff,
    targeting: Targeting,
    trade: Trade,
    vendor: Vendor,
    view: View,
    wayfinding: Wayfinding,
}

impl Session {
    pub(crate) fn new(
        now: f64,
        player: Guid,
        account: &str,
        library: Rc<Library>,
        options: &Options,
    ) -> Self {
        let mut cx = Context::new(now, player, library);
        cx.world.physics.set_sticking(options.sticking);
        Self {
            cx,
            stepped_at: now,
            was_fetching: false,
            activity: Activity::default(),
            advancement: Advancement::default(),
            barber: Barber::default(),
            appraisals: Appraisals::default(),
            attempt: Attempt::default(),
            changes: Changes::default(),
            book: Book::default(),
            bulk: Bulk::default(),
            career: Career::default(),
            chess: Chess::default(),
            contracts: Contracts::default(),
            environs: Environs::default(),
            examine: Examine::default(),
            expiry: ExpiryWarning::default(),
            housing: Housing::default(),
            inventory: Inventory::default(),
            menu: ContextMenu::default(),
            milestones: Milestones::default(),
            ping: Ping::default(),
            vitae: VitaeWatch::default(),
            pointer: Pointer::default(),
            popups: Popups::default(),
            salvage: Salvage::default(),
            shortcuts: Shortcuts::default(),
            social: Social::default(),
            sounds: Sounds::default(),
            speech: Speech::default(),
            spellbook: Spellbook::new(account),
            staff: Staff::default(),
            targeting: Targeting::default(),
            trade: Trade::default(),
            vendor: Vendor::default(),
            view: View::new(now, options.viewport),
            wayfinding: Wayfinding::default(),
        }
    }

    pub(crate) fn phase(&self) -> Phase {
        if self.cx.arrival.is_done() { Phase::World } else { Phase::Loading }
    }

    pub(crate) fn outbox(&mut self) -> &mut Outbox {
        &mut self.cx.out
    }

    pub(crate) fn world_mut(&mut self) -> &mut crate::world::World {
        &mut self.cx.world
    }

    pub(crate) fn poll_voice(&mut self) -> Option<Voice> {
        self.sounds.poll_voice()
    }

    pub(crate) fn handle_script_sound(&mut self, source: Source, hook: portalspace_dat::Action) {
        self.sounds.handle_hook(source, hook, &self.cx);
    }

    /// Runs once a frame.
    pub(crate) fn update(&mut self, now: f64, server_time: f64, options: &Options) {
        let is_fetching = self.cx.world.library.pending() > 0;
        let has_fetched = std::mem::replace(&mut self.was_fetching, is_fetching) && !is_fetching;
        let counts_down = self.cx.character.enchantments.has_cooldowns()
            && (now * TICKS_A_SECOND).floor() != (self.cx.now * TICKS_A_SECOND).floor();
        let ground = self.cx.arrival.ground_wanted(options.view_loaded);
        if self.cx.world.update(now, ground, &mut self.cx.out) || has_fetched || counts_down {
            self.cx.revise();
        }
        self.cx.questions.update(now);
        self.advance(now, options);
        let cx = &mut self.cx;
        if cx.arrival.update(cx.now, &cx.world, options.view_loaded) {
            // A recall ends inside the lifestone, which had no body yet when the player was put there.
            if let Some(position) = cx.world.position(cx.world.player) {
                cx.world.physics.place(cx.world.player, position);
            }
            self.activity.handle_arrival(cx);
            // Reading the sheet is what fetches its tables.
            cx.character.sheet(&cx.world.library);
            Spellbook::fetch_tables(cx);
        }
        self.changes.update(options.scripts.hear_changes, &self.inventory, cx);
        cx.world.physics.draw_at(now);
        // The view moves the camera, which is where sounds are heard from.
        self.view.update(server_time, options, &self.pointer, &self.activity, cx);
        self.sounds.update(cx);
        let scene = self.view.scene_mut();
        self.barber.draw(scene, cx);
        self.chess.draw(scene, cx);
        self.environs.draw(scene, cx);
    }

    pub(crate) fn handle_message(&mut self, now: f64, message: ServerMessage, options: &Options) {
        // Physics goes first, so that an order is not applied to time that passed before it came.
        self.advance(now, options);
        if let ServerMessage::PlayerTeleport { .. } = message {
            self.end_attempt_at_teleport();
        }
        let cx = &mut self.cx;
        if cx.requests.is_ghost(&message) {
            return;
        }
        if !is_only_motion(&message) {
            cx.revise();
        }
        let listener = Listener {
            player: cx.world.player,
            character: &cx.character,
            squelches: &|sender, kind| self.social.squelches(sender, kind),
        };
        cx.out.events.extend(chat::line_for(&message, Some(listener)).map(Event::Chat));

        // The context comes before the features, so that each sees the new figures and answers.
        cx.character.handle_message(now, cx.world.player, &message);
        let moved = cx.requests.handle_message(&message, cx.world.player);
        if let ServerMessage::PlayerTeleport { teleport } = message {
            cx.arrival = Arrival::Announced(teleport);
            cx.questions.withdraw_own();
            self.bulk.stop();
            cx.panels.close(Panel::Menu);
            // The server keeps what is left behind known for a while, but it is out of reach.
            let comes_along = |&guid: &Guid| guid == cx.world.player || cx.world.is_carried(guid);
            cx.select(cx.selection.guid().filter(comes_along));
        }

        // The server's own reason for a failure is better than the one that a feature would give.
        if let ServerMessage::Event { event, .. } = &message {
            self.attempt.handle_event(event, cx);
        }
        // The milestones ask what the activity was waiting for. The other features need no order.
        self.milestones.handle_message(&message, moved, &self.activity, cx);
        self.activity.handle_message(&message, moved, cx);
        self.advancement.handle_message(&message);
        self.appraisals.handle_message(&message, cx);
        self.career.handle_message(&message, cx);
        self.targeting.handle_message(&message, cx);
        self.barber.handle_message(&message, cx);
        self.environs.handle_message(&message, &mut self.sounds, cx);
        self.examine.handle_message(&message, cx);
        self.housing.handle_message(&message, cx);
        self.shortcuts.handle_message(&message, moved, cx);
        self.sounds.handle_message(&message, cx);
        if let ServerMessage::Event { event, .. } = &message {
            cx.questions.handle_event(event, &mut cx.out);
            self.book.handle_event(event, cx);
            self.bulk.handle_event(event);
            self.ping.handle_event(event, cx);
            self.chess.handle_event(event, cx);
            self.contracts.handle_event(event, cx);
            self.inventory.handle_event(event, moved, cx);
            self.popups.handle_event(event, cx);
            self.salvage.handle_event(event, cx);
            self.social.handle_event(event, cx);
            self.speech.handle_event(event, &mut self.social, cx);
            self.spellbook.handle_event(event, cx);
            self.staff.handle_event(event, cx);
            self.trade.handle_event(event, cx);
            self.vendor.handle_event(event, cx);
            self.vitae.handle_event(event, cx);
        }

        // The world comes last, so that a feature can still name an object that the message removes.
        let steering = self.activity.is_steering(cx);
        if let Some(update) = cx.world.handle_message(now, message, steering, &mut cx.out) {
            self.activity.handle_player_update(update, cx);
        }
        self.close_what_has_ended();
    }

    /// Brings the physics, and all that hangs on it, up to `now`.
    fn advance(&mut self, now: f64, options: &Options) {
        self.cx.out.traces.clone_from(&options.traces);
        self.housing.set_epoch(options.epoch);
        let beats = ((now - self.stepped_at) / BEAT).floor();
        if beats >= 1.0 {
            let abilities = self.cx.character.abilities(&self.cx.world.library);
            self.cx.world.physics.set_abilities(self.cx.world.player, abilities);
            let steps = if beats * BEAT > LONGEST_FRAME { 1.0 } else { beats.min(MAX_STEPS) };
            for _ in 0..steps as u32 {
                self.step(self.stepped_at + BEAT * (beats / steps));
            }
        }
        self.cx.now = self.cx.now.max(now);
    }

    /// Runs once a beat.
    fn step(&mut self, now: f64) {
        let cx = &mut self.cx;
        (cx.now, self.stepped_at) = (now, now);
        cx.world.physics.update(now);
        while let Some(event) = cx.world.physics.poll_event() {
            if let EventKind::Hook(hook) = event.kind {
                self.sounds.handle_hook(Source::Object(event.guid), hook, cx);
                cx.out.events.push_back(Event::Effect(
                    event.guid,
                    Effect::of_hook(hook, cx.world.get(event.guid)),
                ));
            } else if event.guid == cx.world.player {
                self.activity.handle_physics(&event.kind, cx);
                self.housing.handle_physics(&event.kind, cx);
            }
        }
        self.close_what_has_ended();
        let cx = &mut self.cx;
        if cx.arrival.is_done() {
            if cx.requests.update(now) {
                cx.out.fail(FailureReason::Unanswered);
            }
            // The activity reports the position, by which the server judges the requests after it.
            self.activity.update(cx);
            self.advancement.update(cx);
            self.examine.update(cx);
            self.housing.update(cx);
            self.appraisals.update(self.examine.view().map(|it| it.guid), cx);
            self.expiry.update(cx);
            self.inventory.update(&mut self.activity, cx);
            let (inventory, activity, trade) =
                (&mut self.inventory, &mut self.activity, &mut self.trade);
            self.bulk.update(Handlers { inventory, activity, trade, vendor: &self.vendor }, cx);
            self.targeting.update(cx);
            let radar = Radar::new(&cx.world, self.social.view().fellowship.as_ref(), false);
            self.wayfinding.update(radar, cx);
            self.milestones.update(&self.activity, cx);
            self.social.update(cx);
            self.end_attempt_if_idle();
        }
    }

    /// Runs after every step, message and command, so that no view outlasts its panel or its subject.
    fn close_what_has_ended(&mut self) {
        let cx = &mut self.cx;
        self.barber.update(cx);
        self.book.update(cx);
        self.chess.update(cx);
        self.examine.follow_panel(cx);
        self.housing.follow_world(cx);
        self.inventory.follow_panel(cx);
        self.popups.update(cx);
        self.salvage.update(cx);
        self.trade.update(cx);
        self.vendor.update(cx);

        // Those take their items out of sight, so they come before what may have pointed at one.
        let is_present = |guid: Guid, cx: &Context| {
            cx.world.get(guid).is_some_and(|object| {
                let on_show = self.vendor.sells(object) || self.trade.lists(guid);
                let at_hand = self.inventory.is_at_hand(guid, &cx.world);
                let somewhere = object.reported_position().is_some() || at_hand || on_show;
                object.is_drawn() && somewhere || guid == cx.world.player
            })
        };
        cx.select(cx.selection.guid().filter(|&guid| is_present(guid, cx)));
        self.menu.update(is_present, cx);
        if self.activity.armed_tool().is_some_and(|tool| !is_present(tool, cx)) {
            self.activity.disarm();
        }
    }
}

/// Whether a message is one of those, many a second, that change nothing in any list.
fn is_only_motion(message: &ServerMessage) -> bool {
    use ServerMessage::{UpdateMotion, UpdatePosition, VectorUpdate};
    matches!(message, UpdatePosition(_) | UpdateMotion { .. } | VectorUpdate { .. })
}
