//! The checks on a world file that need no data files.

use std::ops::RangeInclusive;

use portalspace_base::{RecordId, windows_1252};

use super::{
    Behaviour, Effect, Kind, Lot, Raises, Range, Shop, Spot, Veteran, WorldError, WorldFile,
};

/// The longest name or line of speech, in characters.
const MAX_TEXT: usize = 1000;
/// The most entries in a list of lots, clothing or changes. The wire counts some in a byte.
const MAX_LIST: usize = 64;
/// The most items in a veteran's packs, and the most assorted goods in a shop.
const MAX_ASSORTED: f32 = 3000.0;
const SECONDS: RangeInclusive<f32> = 0.1..=1e6;
const SPEEDS: RangeInclusive<f32> = 1.0..=50.0;

/// A problem, not yet tied to a part of the file.
type Checked = Result<(), String>;

impl WorldFile {
    pub(super) fn check(&self) -> Result<(), WorldError> {
        let at = |part: &str, checked: Checked| checked.map_err(|p| WorldError::invalid(part, p));
        at("name", text(&self.name))?;
        at("welcome", self.welcome.as_deref().map_or(Ok(()), text))?;
        at("start", spot(&self.start))?;
        at("marketplace", self.marketplace.as_ref().map_or(Ok(()), spot))?;
        at("player.kit", self.lots(&self.player.kit))?;
        at("player.wields", self.wields())?;
        at("player", id("corpse_icon", self.player.corpse_icon, 0x06))?;
        at("veteran", self.veteran.as_ref().map_or(Ok(()), |it| self.veteran(it)))?;
        for spell in &self.spells {
            let checked = match &spell.effect {
                Effect::Bolt { projectile, damage, speed } => {
                    self.shot(projectile, *damage, *speed)
                }
                Effect::Heal { health } => range("health", *health),
                Effect::Enchant(boost) => match boost.raises {
                    Raises::Attribute(id) => within("attribute", id as f32, 1.0..=6.0),
                    Raises::Skill(id) => within("skill", id as f32, 1.0..=54.0),
                },
            };
            let bar = within("bar", spell.bar.unwrap_or(1).into(), 1.0..=8.0);
            let count = within("count", spell.count.into(), 1.0..=65536.0 - f32::from(spell.id));
            let words = spell.words.as_deref().map_or(Ok(()), text);
            at(&format!("spell {}", spell.id), checked.and(words).and(bar).and(count))?;
        }
        for (key, kind) in &self.kinds {
            at(&format!("kinds.{key}"), looks(kind).and_then(|()| self.behaviour(kind)))?;
        }
        for (index, placement) in self.placements.iter().enumerate() {
            let checked = (self.kind(&placement.kind).map(drop))
                .and(spot(&placement.spot()))
                .and(placement.name.as_deref().map_or(Ok(()), text))
                .and(within("count", placement.count.into(), 1.0..=65535.0))
                .and(within("respawn", placement.respawn, SECONDS));
            at(&placement.label(index), checked)?;
        }
        Ok(())
    }

    fn kind(&self, key: &str) -> Result<&Kind, String> {
        self.kinds.get(key).map(|kind| &**kind).ok_or_else(|| format!("there is no kind {key:?}"))
    }

    fn behaviour(&self, kind: &Kind) -> Checked {
        match &kind.behaviour {
            Behaviour::Door { closes_after, .. } => within("closes_after", *closes_after, SECONDS),
            Behaviour::Npc { says, thanks, shop, answers, popup } => short("says", says)
                .and(says.iter().chain(thanks.values()).try_for_each(|s| text(s)))
                .and(answers.values().chain(popup).try_for_each(|s| text(s)))
                .and(thanks.keys().try_for_each(|key| self.item(key)))
                .and(shop.as_ref().map_or(Ok(()), |shop| self.shop(shop))),
            Behaviour::Pack { holds } => within("holds", (*holds).into(), 1.0..=120.0),
            Behaviour::Salvager { bag } => self.item(bag),
            Behaviour::Chest { contents, refills_after, .. } => {
                self.lots(contents).and(within("refills_after", *refills_after, SECONDS))
            }
            Behaviour::Portal { to } => spot(to),
            Behaviour::Sign { text: words } => text(words),
            Behaviour::Book { pages, author, .. } => {
                short("pages", pages).and(pages.iter().chain([author]).try_for_each(|s| text(s)))
            }
            Behaviour::Ingredient(recipe) => (self.item(&recipe.on).and(self.item(&recipe.makes)))
                .and(within("chance", recipe.chance.into(), 0.0..=100.0)),
            Behaviour::Monster(beast) => (self.lots(&beast.loot))
                .and(within("health", beast.health.into(), 1.0..=65535.0))
                .and(range("damage", beast.damage))
                .and(within("sight", beast.sight, 0.0..=90.0))
                .and(within("run_rate", beast.run_rate, 0.1..=4.5)),
            Behaviour::HealingKit { heals, uses } => {
                range("heals", *heals).and(within("uses", (*uses).into(), 1.0..=65535.0))
            }
            Behaviour::ManaStone { efficiency } => {
                within("efficiency", (*efficiency).into(), 1.0..=100.0)
            }
            Behaviour::Sword { damage } => range("damage", *damage),
            Behaviour::Bow { projectile, damage, speed } => self.shot(projectile, *damage, *speed),
            _ => Ok(()),
        }
    }

    fn shot(&self, projectile: &str, damage: Range, speed: f32) -> Checked {
        self.kind(projectile).and(range("damage", damage)).and(within("speed", speed, SPEEDS))
    }

    fn item(&self, key: &str) -> Checked {
        require(self.kind(key)?.behaviour.is_item(), || format!("{key:?} cannot be carried"))
    }

    fn veteran(&self, veteran: &Veteran) -> Checked {
        let is_pack = self.kind(&veteran.pack)?.holds() > 0;
        require(is_pack, || format!("{:?} is not a pack", veteran.pack))
            .and(self.lots(&veteran.kit))
            .and(self.assortment(&veteran.loot, veteran.items))
    }

    fn assortment(&self, keys: &[String], count: u16) -> Checked {
        short("an assortment", keys)?;
        within("the number of items", count.into(), 0.0..=MAX_ASSORTED)?;
        keys.iter().try_for_each(|key| {
            self.item(key)?;
            require(self.kind(key)?.stack_limit() == 1, || {
                format!("{key:?} stacks, so it cannot vary")
            })
        })
    }

    fn shop(&self, shop: &Shop) -> Checked {
        (short("goods", &shop.goods))
            .and(self.assortment(&shop.assorted, shop.assorted_count))
            .and(shop.goods.iter().chain(&shop.currency).try_for_each(|key| self.item(key)))
            .and(within("asks", shop.asks, 0.0..=100.0))
            .and(within("pays", shop.pays, 0.0..=100.0))
    }

    fn lots(&self, lots: &[Lot]) -> Checked {
        short("a list of lots", lots)?;
        lots.iter().map(Lot::parts).try_for_each(|(key, count)| {
            self.item(key)?;
            within("count", count.into(), 1.0..=65535.0)
        })
    }

    fn wields(&self) -> Checked {
        let mut worn: Vec<&Behaviour> = Vec::new();
        for key in &self.player.wields {
            let behaviour = &self.kind(key)?.behaviour;
            if behaviour.worn_at().is_none() {
                return Err(format!("{key:?} cannot be worn or held"));
            }
            if worn.iter().any(|other| other.clashes_with(behaviour)) {
                return Err(format!("the place for {key:?} is already taken"));
            }
            worn.push(behaviour);
        }
        Ok(())
    }
}

fn looks(kind: &Kind) -> Checked {
    text(&kind.name)?;
    kind.description.as_deref().map_or(Ok(()), text)?;
    within("scale", kind.scale.unwrap_or(1.0), 0.05..=20.0)?;
    within("use_radius", kind.use_radius(), 0.0..=50.0)?;
    within("workmanship", kind.workmanship, 1.0..=10.0)?;
    let is_gear = kind.behaviour.worn_at().is_some();
    if let Some(mana) = kind.mana {
        require(is_gear, || "only what is worn or held can have `mana`".into())?;
        within("holds", mana.holds.into(), 1.0..=65535.0)?;
        within("has", mana.has.into(), 0.0..=mana.holds.into())?;
    }
    // The items of a stack are all alike, which those with contents, uses or a charge are not.
    let stacks = !is_gear
        && !matches!(
            kind.behaviour,
            Behaviour::Pack { .. } | Behaviour::HealingKit { .. } | Behaviour::ManaStone { .. }
        );
    within("stack", kind.stack_limit().into(), 1.0..=if stacks { 65535.0 } else { 1.0 })?;
    short("spells", &kind.lore.spells)?;
    kind.lore.inscription.iter().chain(&kind.lore.scribe).try_for_each(|s| text(s))?;
    id("icon", kind.icon, 0x06)?;
    id("underlay", kind.underlay, 0x06).and(id("overlay", kind.overlay, 0x06))?;
    let changes = &kind.appearance;
    id("palette", changes.palette, 0x04)?;
    changes.palettes.iter().try_for_each(|change| id("a palette", change.id, 0x04))?;
    let mut textures = changes.textures.iter().flat_map(|change| [change.old, change.new]);
    textures.try_for_each(|texture| id("a texture", texture, 0x05))?;
    changes.parts.iter().try_for_each(|change| id("a part's model", change.model, 0x01))?;
    (short("clothing", &kind.clothing))
        .and(short("palettes", &changes.palettes))
        .and(short("textures", &changes.textures))
        .and(short("parts", &changes.parts))
}

fn spot(spot: &Spot) -> Checked {
    match spot.at.len() {
        3 => {}
        2 if spot.cell.is_outdoors() => {}
        _ => return Err("`at` must be [x, y, z]; only outdoors may z be left out".into()),
    }
    spot.at.iter().try_for_each(|&metres| within("at", metres, -5000.0..=5000.0))?;
    within("heading", spot.heading, -360.0..=360.0)
}

/// The wire leaves out the top byte of these ids, so it must be the expected one.
fn id(what: &str, id: RecordId, type_byte: u8) -> Checked {
    match id.some() {
        Some(id) if id.type_byte() != type_byte => {
            Err(format!("{what} is {id}, but must begin with {type_byte:#04X}"))
        }
        _ => Ok(()),
    }
}

fn within(key: &str, value: f32, allowed: RangeInclusive<f32>) -> Checked {
    let (least, most) = (allowed.start(), allowed.end());
    require(allowed.contains(&value), || format!("`{key}` is {value}, not from {least} to {most}"))
}

fn range(key: &str, [least, most]: Range) -> Checked {
    require(least <= most, || format!("`{key}` must give the least first"))
}

fn text(text: &str) -> Checked {
    require(text.chars().count() <= MAX_TEXT, || format!("a text is over {MAX_TEXT} characters"))?;
    windows_1252::first_lacking(text).map_or(Ok(()), |lacking| {
        Err(format!("the game cannot show {lacking:?}, which is not in Windows-1252"))
    })
}

fn short<T>(what: &str, list: &[T]) -> Checked {
    require(list.len() <= MAX_LIST, || format!("{what} has over {MAX_LIST} entries"))
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(problem()) }
}
