//! Which feature each command goes to.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, ClientMessage};

use super::Session;
use crate::{
    CameraMode, Command, Destination, Event, ItemCommand, Object, Options, Preference, Verb,
    chat::typed,
    features::{
        Refusal,
        activity::{Cast, Request},
        advancement::Advancement,
        bulk::Handlers,
        inventory::{Inventory, Lot},
        social,
        spellbook::Spellbook,
    },
};

impl Session {
    /// Opens those of an earlier stay's panels that are about nothing in the world, which is new.
    pub(crate) fn reopen(&mut self, panels: &[crate::Panel]) {
        use crate::Panel::*;
        for &panel in panels {
            if let Inventory | Sheet | Spellbook | Social | House | Contracts | Map | Options
            | Keys | ChatTabs | AddOns | Debug = panel
            {
                self.cx.panels.open(panel);
            }
        }
    }

    pub(crate) fn handle_command(&mut self, now: f64, command: Command, options: &Options) {
        // The server takes these in portal space too, and a player who is stuck there needs them.
        let always = matches!(command, Command::LogOff | Command::Say(_));
        if !self.cx.arrival.is_done()
            && !always
            && let Some(refusal) = command.refusal_outside_world()
        {
            return self.cx.out.events.push_back(refusal);
        }
        if let Some(objection) = command.objection() {
            return self.cx.out.refuse(objection);
        }
        if let Command::Say(line) = &command
            && let Some((name, rest)) = typed::claimed(line.trim(), &options.scripts.commands)
        {
            return self.cx.out.events.push_back(Event::AddOnCommand(name, rest.into()));
        }
        self.advance(now, options);
        if !command.is_aiming() && !matches!(command, Command::Release(_)) {
            self.cx.revise();
        }
        if let Err(refusal) = self.dispatch(command) {
            self.cx.out.refuse(refusal);
        }
        self.close_what_has_ended();
    }

    fn dispatch(&mut self, command: Command) -> Result<(), Refusal> {
        let Self { cx, activity, .. } = self;
        match command {
            Command::Press(control) => {
                cx.out.events.push_back(Event::Pressed(control));
                self.press(control)?
            }
            Command::Release(control) => self.release(control),
            Command::ReleaseAll => {
                self.pointer.release_all();
                activity.release_keys(cx);
            }
            Command::Point(at) => self.pointer.point(at),
            Command::Drag(pixels) => {
                if self.pointer.drag(pixels, cx) {
                    activity.face_with_camera(cx);
                }
            }
            Command::Look(degrees) => {
                cx.camera.turn(degrees);
                if activity.is_steering(cx) || cx.camera.mode() == CameraMode::FirstPerson {
                    activity.face_with_camera(cx);
                }
            }
            Command::Zoom(factor) => cx.camera.zoom(factor),
            Command::Face(heading) => activity.face(heading, cx),
            Command::Select(Some(guid)) => self.click(guid),
            Command::Select(None) => cx.select(None),
            Command::Activate(guid) => self.perform(self.default_verb(guid), guid)?,
            Command::Do(verb, guid) => self.perform(verb, guid)?,
            Command::Items(command) => self.dispatch_items(command)?,
            Command::Bulk(command) => {
                let (inventory, trade) = (&mut self.inventory, &mut self.trade);
                let with = Handlers { inventory, activity, trade, vendor: &self.vendor };
                self.bulk.handle_command(command, &with, cx)?
            }
            Command::ShowOnMap(place) => self.wayfinding.show(place, cx),
            Command::Ping => self.ping.send(cx),
            Command::SetTitle(title) => self.career.show_title(title, cx)?,
            Command::RestartCount => self.career.restart_count(cx),
            Command::CastBar(None) => activity.cast_bar(&self.spellbook.on_bar(cx), cx),
            Command::CastBar(Some(bar)) => {
                activity.cast_bar(&Vec::from(cx.character.spell_bar(bar)), cx)
            }
            Command::OpenMenu(guid, at) => self.menu.open(guid, at, cx),
            Command::Close(panel) => cx.panels.close(panel),
            Command::Say(typed) => {
                if let Some(meant) = self.speech.say(typed.trim(), &self.social, activity, cx) {
                    self.dispatch(meant)?
                }
            }
            Command::House(command) => self.housing.handle_command(command, &self.trade, cx)?,
            Command::Social(command) => self.social.handle_command(command, activity, cx),
            Command::Answer(question, yes) => self.answer(question, yes),
            Command::Book(command) => self.book.handle_command(command, cx),
            Command::Inscribe(text) => {
                let item = self.examine.view().map(|it| it.guid).unwrap_or_default();
                self.trade.forbid_change(item, cx)?;
                self.examine.inscribe(&text, cx)
            }
            Command::Contracts(command) => self.contracts.handle_command(command, cx)?,
            Command::Barber(command) => self.barber.handle_command(command, cx)?,
            Command::Chess(command) => self.chess.handle_command(command, activity, cx)?,
            Command::Staff(command) => self.staff.handle_command(command, activity, cx)?,
            Command::Recall => activity.halt_and_send(Action::TeleToLifestone, cx),
            Command::Cast(spell) => activity.cast(Cast::of(spell, cx), cx),
            Command::CastOn(spell, target) => {
                cx.world.get(target).ok_or("That is gone")?;
                activity.cast(Cast { target: Some(target), ..Cast::of(spell, cx) }, cx)
            }
            Command::Spells(command) => self.spellbook.handle_command(command, cx),
            Command::Raise { stat, points } => self.advancement.raise(stat, points, cx),
            Command::Train(skill) => Advancement::train(skill, cx)?,
            Command::SetPower(power) => activity.set_power(power),
            Command::SetRepeat(on) => social::prefer(Preference::RepeatAttacks, on, cx),
            Command::LogOff => {
                activity.halt(cx);
                cx.out.toast("Logging off…");
                let character = Some(cx.world.player);
                cx.out.messages.push(ClientMessage::CharacterLogOff { character });
            }
            Command::CreateCharacter { .. }
            | Command::Creation(_)
            | Command::Delete(_)
            | Command::Restore(_)
            | Command::Enter(_)
            | Command::Disconnect => {}
        }
        Ok(())
    }

    fn dispatch_items(&mut self, command: ItemCommand) -> Result<(), Refusal> {
        let cx = &mut self.cx;
        match command {
            ItemCommand::Move { item, to, amount } => self.move_item(item, to, amount)?,
            // The main pack's tab stands for the player.
            ItemCommand::ShowPack(pack)
                if pack == cx.world.player && self.activity.is_targeting_self(cx) =>
            {
                self.click(pack)
            }
            ItemCommand::ShowPack(pack) => self.inventory.show_pack(pack, cx),
            ItemCommand::SetAmount(amount) => cx.selection.set_amount(amount),
            ItemCommand::Split => self.inventory.split(&mut self.activity, cx)?,
            ItemCommand::TakeAll => self.bulk.take_all(&self.inventory, cx)?,
            ItemCommand::AddToBasket { item, amount } => self.vendor.add_to_basket(item, amount)?,
            ItemCommand::BuyBasket => self.vendor.buy_basket(cx)?,
            ItemCommand::EmptyBasket => self.vendor.empty_basket(),
            ItemCommand::FillComponents => self.vendor.fill_components(cx)?,
            ItemCommand::AppraiseAll => self.appraisals.want_all(),
            ItemCommand::UseShortcut(index) => self.use_shortcut(index)?,
            ItemCommand::ClearShortcut(index) => self.shortcuts.clear(index, cx),
            ItemCommand::Buy { item, amount } => {
                self.buy(item, amount, self.inventory.shown_pack(&self.cx.world))?
            }
            ItemCommand::Sell => self.vendor.sell_listed(cx),
            ItemCommand::Salvage => self.salvage.salvage_listed(cx),
            ItemCommand::Withdraw(item) => {
                self.vendor.withdraw(item);
                self.salvage.withdraw(item);
            }
            ItemCommand::AcceptTrade => self.trade.accept(cx)?,
            ItemCommand::DeclineTrade => self.trade.decline(cx)?,
            ItemCommand::ResetTrade => self.trade.reset(cx)?,
        }
        Ok(())
    }

    /// Hands a dragged item to the feature that owns the place where it was let go.
    pub(super) fn move_item(
        &mut self,
        item: Guid,
        to: Destination,
        amount: Option<u16>,
    ) -> Result<(), Refusal> {
        use Destination as To;
        let Self { cx, activity, inventory, .. } = self;
        let object = cx.world.get(item).ok_or("That is gone")?;
        let (lot, carried) = (Lot::of(object, amount), cx.world.is_carried(item));
        let is_own = |guid| guid == cx.world.player || cx.world.is_carried(guid);
        let to = match to {
            To::Onto(partner) if self.trade.partner() == Some(partner) => To::Trade,
            other => other,
        };
        if let To::Into(pack) | To::Onto(pack) = to
            && cx.world.get(pack).is_some_and(Object::is_pack)
        {
            self.trade.forbid_change(pack, cx)?;
        }
        match to {
            _ if lot.amount == 0 => return Err("Choose an amount of at least 1".into()),
            To::Into(pack) | To::Onto(pack) if self.vendor.sells(object) && is_own(pack) => {
                let place = cx.world.get(pack).filter(|it| !it.is_pack());
                let pack = place.and_then(|it| it.info.container).unwrap_or(pack);
                self.buy(item, amount.unwrap_or(1), pack)?
            }
            _ if self.vendor.sells(object) => {}
            _ if !carried && !inventory.is_loose(object, &cx.world) => {
                return Err(format!("You cannot move {}", object.the_name()));
            }
            To::Into(container) => inventory.put(lot, container, None, activity, cx)?,
            To::Onto(target) => inventory.put_onto(lot, target, activity, cx)?,
            To::Slot(slot) => inventory.wield(lot, Some(slot), activity, cx)?,
            To::Body => inventory.wield(lot, None, activity, cx)?,
            _ if !carried => return Err(format!("Pick up {} first", object.the_name())),
            To::Ground => Inventory::drop(lot, activity, cx),
            To::Shortcut(index) => self.shortcuts.set(index, item, cx)?,
            // ACE would take the whole stack.
            _ if !lot.is_whole => return Err("Split the stack first".into()),
            To::Trade => self.trade.offer(item, cx)?,
            To::Vendor => {
                self.vendor.list(object, cx)?;
                self.salvage.withdraw(item);
            }
            To::Salvage => {
                self.salvage.list(object, cx)?;
                self.vendor.withdraw(item);
            }
        }
        Ok(())
    }

    pub(super) fn buy(&mut self, good: Guid, amount: u16, pack: Guid) -> Result<(), Refusal> {
        self.vendor.buy(good, amount, &mut self.cx)?;
        self.inventory.await_purchase(good, pack, &self.cx.world);
        Ok(())
    }

    /// A single click on an object makes it the target of the armed tool, or else the selection.
    pub(super) fn click(&mut self, guid: Guid) {
        match self.activity.disarm() {
            Some(tool) => self.activity.use_on(tool, guid, &mut self.cx),
            None => self.cx.select_and_announce(guid),
        }
    }

    /// Leaves the selection alone, so that a fight goes on.
    pub(super) fn use_shortcut(&mut self, index: usize) -> Result<(), Refusal> {
        let item = self.shortcuts.get(index, &self.cx.world);
        let item = item.ok_or("Drag an item to the quick bar first")?;
        match self.activity.disarm() {
            // A healing kit's key, pressed twice, treats the player.
            Some(tool) if tool == item => {
                self.activity.use_on(tool, self.cx.world.player, &mut self.cx)
            }
            // Any other key does its own job, and is never the target of a forgotten tool.
            _ => self.carry_out(self.default_verb(item), item)?,
        }
        Ok(())
    }

    pub(super) fn default_verb(&self, guid: Guid) -> Verb {
        self.verbs(guid).next().unwrap_or(Verb::Examine)
    }

    pub(super) fn answer(&mut self, question: u32, yes: bool) {
        if self.cx.questions.is_about_bulk(question) {
            self.bulk.answer(yes);
        }
        let held_back = self.cx.questions.answer(question, yes, &mut self.cx.out);
        if let Some(ClientMessage::Action { action, .. }) = held_back {
            self.carry_out_confirmed(action);
        }
    }

    /// Most confirmed actions are simply sent. These few take more than their message.
    fn carry_out_confirmed(&mut self, action: Action) {
        let cx = &mut self.cx;
        match action {
            Action::Use { object } => self.activity.request(Request::Use(object), cx),
            Action::UseWithTarget { object: tool, target } => {
                self.activity.request(Request::UseOn { tool, target }, cx)
            }
            Action::RemoveSpell { spell } => Spellbook::forget(spell, cx),
            Action::RemoveAllPermanentGuests => self.housing.send_confirmed(action, cx),
            Action::FinishBarber(choices) => self.barber.finish(choices, cx),
            Action::RemoveAllFriends => self.social.remove_all_friends(cx),
            action => cx.send_confirmed(action),
        }
    }
}
