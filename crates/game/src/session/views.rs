//! What panels and scripts can read, each from the feature that holds it.

use std::collections::BTreeSet;

use glam::Vec2;
use portalspace_base::{Guid, Position, scene::Scene};
use portalspace_physics::Body;

use super::Session;
use crate::{
    ActiveSpell, BarberView, BookView, CameraMode, CareerView, Category, ChessView, CombatBar,
    Component, Contents, ContractView, Coordinates, DungeonMark, DungeonPlan, Examination, Gauge,
    HousingView, Hover, Item, ItemQuery, Load, NameTag, Object, Panel, Preference, Priced,
    Question, Radar, Search, Sheet, Shop, SocialView, SpellChoice, SpellFilter, Title, TradeView,
    WornSlot,
    features::{spellbook::Spellbook, staff::Staff},
};

/// The world.
impl Session {
    pub fn player(&self) -> Guid {
        self.cx.world.player
    }

    /// It changes whenever a list of items, goods or spells may have, so that a window need not work
    /// a long one out again before then.
    pub fn revision(&self) -> u32 {
        self.cx.revision
    }

    /// The last place that the map was asked to show, and a number that is new at each request.
    pub fn waypoint(&self) -> Option<(Coordinates, u32)> {
        self.wayfinding.waypoint()
    }

    /// The dungeon that the player is in. It is read while the map is open.
    pub fn dungeon(&self) -> Option<&DungeonPlan> {
        self.wayfinding.plan()
    }

    pub fn dungeon_marks(&self) -> Vec<DungeonMark> {
        self.wayfinding.marks(self.radar(), &self.cx)
    }

    pub fn object(&self, guid: Guid) -> Option<&Object> {
        self.cx.world.get(guid)
    }

    /// Every known object, carried ones too, in order of guid.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.cx.world.objects()
    }

    /// Where an object is, if it stands in the world by itself.
    pub fn position(&self, guid: Guid) -> Option<Position> {
        self.cx.world.position(guid)
    }

    /// In metres, from the player.
    pub fn distance(&self, guid: Guid) -> Option<f32> {
        self.cx.world.distance(guid)
    }

    /// Where the server last said that the player is, which is a round trip old.
    pub fn confirmed_position(&self) -> Option<Position> {
        self.cx.world.confirmed
    }

    pub fn body(&self, guid: Guid) -> Option<&Body> {
        self.cx.world.physics.body(guid)
    }

    pub fn selection(&self) -> Option<&Object> {
        self.cx.selected()
    }

    /// How much of an item the player has chosen to move or buy. Only the selection has an amount.
    pub fn amount_of(&self, item: Guid) -> Option<u16> {
        self.cx.selection.amount().filter(|_| self.cx.selection.is(item))
    }

    pub fn radar(&self) -> Radar<'_> {
        let fellowship = self.social.view().fellowship.as_ref();
        Radar::new(&self.cx.world, fellowship, self.environs.blinds_radar())
    }

    /// Whether the server takes [`StaffCommand::Teleport`](crate::StaffCommand::Teleport) from this player.
    pub fn may_teleport(&self) -> bool {
        Staff::may_teleport(&self.cx)
    }
}

/// The screen.
impl Session {
    /// `None` until the player has a body to look from.
    pub fn scene(&self) -> Option<&Scene> {
        self.view.scene(&self.cx.world)
    }

    pub fn camera_mode(&self) -> CameraMode {
        self.cx.camera.mode()
    }

    /// The object that a click on a pixel would take.
    pub fn pick(&self, pixel: Vec2) -> Option<Guid> {
        self.view.pick(pixel, &self.activity, &self.cx)
    }

    /// Whole pixels at which a click would take the object, best first.
    pub fn click_points(&self, guid: Guid) -> impl Iterator<Item = Vec2> {
        let pixels = self.view.aim_pixels(guid, &self.cx.world).into_iter();
        pixels.filter(move |&pixel| self.pick(pixel) == Some(guid))
    }

    /// The pixel just above an object's head.
    pub fn label_point(&self, guid: Guid) -> Option<Vec2> {
        self.view.label_point(guid, &self.cx.world)
    }

    pub fn name_tags(&self) -> impl Iterator<Item = NameTag<'_>> {
        NameTag::all(&self.view, self.radar(), &self.cx)
    }

    pub fn hover(&self) -> Option<Hover<'_>> {
        let object = self.object(self.view.hovered()?)?;
        Some(Hover { name: object.name(), class: object.class(), at: self.pointer.at()? })
    }

    /// Whether the pointer is turning the view.
    pub fn is_dragging(&self) -> bool {
        self.pointer.is_dragging()
    }

    pub fn is_open(&self, panel: Panel) -> bool {
        self.cx.panels.is_open(panel)
    }

    /// The open panels, oldest first.
    pub fn panels(&self) -> &[Panel] {
        self.cx.panels.all()
    }

    /// The open menu's object, and its place on the screen.
    pub fn menu(&self) -> Option<(Guid, Vec2)> {
        self.menu.current()
    }

    pub fn question(&self) -> Option<&Question> {
        self.cx.questions.current()
    }

    /// The oldest of the server's pop-ups that the player has not closed.
    pub fn popup(&self) -> Option<&str> {
        self.popups.current()
    }
}

/// What the player is doing.
impl Session {
    /// What the player is doing, or has just done.
    pub fn status(&self) -> Option<&str> {
        self.bulk.status().or(self.activity.status(&self.cx))
    }

    /// Whether the next click chooses what to use an item on.
    pub fn is_targeting(&self) -> bool {
        self.activity.armed_tool().is_some()
    }

    /// Whether the player is among the things that that item can be used on.
    pub fn is_targeting_self(&self) -> bool {
        self.activity.is_targeting_self(&self.cx)
    }

    pub fn combat_bar(&self) -> CombatBar {
        self.activity.combat_bar(&self.cx)
    }

    /// How far the jump has charged, from 0 to 1, while its key is held.
    pub fn jump_charge(&self) -> Option<f32> {
        self.activity.jump_charge(&self.cx)
    }

    pub fn examination(&self) -> Option<&Examination> {
        self.examine.view()
    }

    pub fn book(&self) -> Option<BookView> {
        self.book.view(&self.cx)
    }

    /// Those in progress come first.
    pub fn contracts(&self) -> Vec<ContractView> {
        self.contracts.view(&self.cx)
    }

    /// The looks that are being tried, while a barber waits.
    pub fn barber(&self) -> Option<BarberView> {
        self.barber.view()
    }

    /// The player's game of chess, until it is over and its window has been closed.
    pub fn chess(&self) -> Option<ChessView> {
        self.chess.view()
    }
}

/// The character.
impl Session {
    /// Health, stamina and mana.
    pub fn gauges(&self) -> [Gauge; 3] {
        self.cx.character.gauges(&self.cx.world.library)
    }

    /// `None` until the data files' tables have arrived.
    pub fn sheet(&self) -> Option<Sheet> {
        self.cx.character.sheet(&self.cx.world.library)
    }

    pub fn career(&self) -> CareerView {
        self.career.view(self.appraisals.ratings(), &self.cx)
    }

    /// By name.
    pub fn titles(&self) -> Vec<Title> {
        self.career.titles(&self.cx)
    }

    pub fn prefers(&self, preference: Preference) -> bool {
        self.cx.character.prefers(preference)
    }

    pub fn social(&self) -> &SocialView {
        self.social.view()
    }

    /// The spellbook, in the game's order.
    pub fn spells(&self) -> Vec<SpellChoice> {
        Spellbook::spells(&self.cx)
    }

    /// The spells that the character's filter lists and a search finds, in the game's order.
    pub fn find_spells(&self, search: &Search) -> Vec<u32> {
        Spellbook::find(search, &self.cx)
    }

    pub fn spell(&self, id: u32) -> Option<SpellChoice> {
        Spellbook::spell(id, &self.cx)
    }

    pub fn spell_filter(&self) -> SpellFilter {
        self.cx.character.spell_filter()
    }

    /// The number of the bar that is showing, and its spells.
    pub fn spell_bar(&self) -> (usize, Vec<SpellChoice>) {
        self.spellbook.bar(&self.cx)
    }

    /// The wielded wand, and the spell that is built into it.
    pub fn wand_spell(&self) -> Option<(Guid, SpellChoice)> {
        Spellbook::wand_spell(&self.cx)
    }

    pub fn spell_description(&self, spell: u32) -> Option<String> {
        Spellbook::description(spell, &self.cx)
    }

    pub fn is_enchanted(&self) -> bool {
        self.cx.character.enchantments.all().next().is_some()
    }

    /// Harmful ones first, and then those that end soonest.
    pub fn enchantments(&self) -> Vec<ActiveSpell> {
        Spellbook::enchantments(&self.cx)
    }

    /// Many servers let spells be cast without components.
    pub fn needs_components(&self) -> bool {
        Spellbook::needs_components(&self.cx)
    }

    /// What one cast takes, in the order of the formula.
    pub fn components_for(&self, spell: u32) -> Vec<Component> {
        self.spellbook.components_for(spell, &self.cx)
    }

    /// By kind: those that the player carries or restocks, or else `every` one.
    pub fn components(&self, every: bool) -> Vec<Component> {
        Spellbook::components(every, &self.cx)
    }
}

/// Belongings and dealings.
impl Session {
    /// What the player has in their packs.
    pub fn carried(&self) -> impl Iterator<Item = &Object> {
        self.cx.world.carried()
    }

    /// Whether the player has it, worn or in a pack.
    pub fn is_carried(&self, item: Guid) -> bool {
        self.cx.world.is_carried(item)
    }

    /// Among what one pack or chest holds, or with `None` among all belongings, worn ones too.
    pub fn find_items(&self, query: &ItemQuery, container: Option<Guid>) -> Vec<Guid> {
        let world = &self.cx.world;
        let items = container.map_or_else(|| world.belongings(), |it| world.row(it, false));
        query.apply(items, &Object::value, &self.appraisals)
    }

    /// Whether belongings are being appraised for the pack's window.
    pub fn is_appraising(&self) -> bool {
        self.appraisals.is_wanted()
    }

    pub fn appraisals_awaited(&self) -> usize {
        self.appraisals.awaited()
    }

    pub fn marked(&self) -> &BTreeSet<Guid> {
        self.bulk.marked()
    }

    /// Whether marked items, or all of a container's, are on their way.
    pub fn is_moving_many(&self) -> bool {
        self.bulk.status().is_some()
    }

    /// The packs and foci in a container, and how many it has places for.
    pub fn packs(&self, container: Guid) -> (Vec<Item>, usize) {
        let packs = self.cx.world.row(container, true).into_iter().map(|it| self.as_item(it));
        (packs.collect(), self.object(container).map_or(0, |it| it.capacity(true)))
    }

    /// The open container, or the pack inside it that is on show.
    pub fn shown_container(&self) -> Option<Guid> {
        self.inventory.shown_container(&self.cx.world)
    }

    pub fn equipped(&self) -> impl Iterator<Item = &Object> {
        self.cx.world.equipped()
    }

    /// The open chest or corpse, and what is in it.
    pub fn container(&self) -> Option<(&Object, impl Iterator<Item = &Object>)> {
        let container = self.object(self.inventory.container()?)?;
        Some((container, self.objects().filter(|it| it.info.container == Some(container.guid))))
    }

    pub fn item(&self, guid: Guid) -> Option<Item> {
        self.object(guid).map(|object| self.as_item(object))
    }

    pub fn contents(&self, container: Guid) -> Option<Contents> {
        Some(Contents::of(self.object(container)?, |item| self.as_item(item), &self.cx))
    }

    /// The side pack that is being shown, or else the player.
    pub fn shown_pack(&self) -> Guid {
        self.inventory.shown_pack(&self.cx.world)
    }

    pub fn load(&self) -> Load {
        Load::of(&self.cx)
    }

    /// The share of their limit that the player would carry with so much more burden.
    pub fn load_with(&self, more: u64) -> f32 {
        self.cx.character.burden_with(more.try_into().unwrap_or(u32::MAX))
    }

    /// One item can fill several slots.
    pub fn worn(&self, slot: WornSlot) -> Option<Item> {
        slot.occupant(&self.cx.world).map(|item| self.as_item(item))
    }

    pub fn fits(&self, item: Guid, slot: WornSlot) -> bool {
        self.object(item).is_some_and(|item| slot.takes(item))
    }

    pub fn shortcuts(&self) -> Vec<Option<Item>> {
        self.shortcuts.all(&self.cx.world).map(|item| self.item(item?)).collect()
    }

    pub fn shop(&self) -> Option<Shop> {
        self.vendor.view(&self.cx)
    }

    pub fn vendor(&self) -> Option<Guid> {
        self.vendor.guid().ok()
    }

    /// The open shop, without its goods.
    pub fn till(&self) -> Option<Shop> {
        self.vendor.till(&self.cx)
    }

    pub fn find_goods(&self, query: &ItemQuery) -> Vec<Guid> {
        let price = |good: &Object| self.price(good.guid, 1).unwrap_or(0);
        query.apply(self.vendor.goods(&self.cx.world), &price, &self.appraisals)
    }

    pub fn good(&self, item: Guid) -> Option<Priced> {
        self.vendor.good(item, &self.cx)
    }

    /// Those of which the open shop has any goods.
    pub fn shop_categories(&self) -> Vec<Category> {
        let goods: Vec<_> =
            self.vendor.goods(&self.cx.world).into_iter().map(Category::of).collect();
        Category::ALL.iter().copied().filter(|category| goods.contains(category)).collect()
    }

    /// What the open shop asks for `amount` of one of its goods.
    pub fn price(&self, item: Guid, amount: u16) -> Option<u32> {
        self.vendor.price(item, amount, &self.cx.world)
    }

    pub fn trade(&self) -> Option<TradeView> {
        self.trade.view(&self.cx)
    }

    pub fn housing(&self) -> HousingView {
        self.housing.view(&self.cx)
    }

    /// What is listed to be salvaged, while a tool is in use.
    pub fn salvage(&self) -> Option<Vec<Item>> {
        self.salvage.view(&self.cx)
    }

    fn as_item(&self, object: &Object) -> Item {
        let guid = object.guid;
        let listed = self.vendor.lists(guid) || self.salvage.lists(guid) || self.trade.lists(guid);
        let (armor, damage) =
            self.appraisals.get(guid).map(|it| (it.armor, it.damage)).unwrap_or_default();
        Item { armor, damage, ..Item::of(object, listed, &self.cx) }
    }
}
