//! The spells in force on the player: which of them count, and for how much longer.

use portalspace_protocol::message::{Enchantment, GameEvent, LayeredSpell};

use super::Gauge;

/// Bits of an enchantment's effect.
pub(super) const ON_ATTRIBUTE: u32 = 0x1;
pub(super) const ON_VITAL: u32 = 0x2;
pub(super) const ON_SKILL: u32 = 0x10;
pub(super) const ON_ATTACK_SKILLS: u32 = 0x1_0000;
pub(super) const ON_DEFENCE_SKILLS: u32 = 0x2_0000;
const ON_ONE: u32 = 0x1000;
const ON_EVERY_ONE: u32 = 0x2000;
const MULTIPLIES: u32 = 0x4000;
const ADDS: u32 = 0x8000;
const VITAE: u32 = 0x80_0000;
/// Not a spell, but the wait before an item can be used again.
const COOLDOWN: u32 = 0x100_0000;
const BENEFICIAL: u32 = 0x200_0000;
/// A cooldown's spell is this and the number that its items have.
const COOLDOWN_SPELL: u32 = 0x8000;

/// Several times what a fully buffed character has. Ranking compares each with all the others, so
/// without a limit a server could stall every frame.
const MOST_ENCHANTMENTS: usize = 2048;

/// Only the server ends an enchantment. Its clock for them ticks every few seconds, so one can
/// outlast its time by that much.
#[derive(Default)]
pub(crate) struct Enchantments(Vec<Active>);

pub(crate) struct Active {
    pub(crate) cast: Enchantment,
    /// By our own clock.
    pub(crate) began: f64,
}

impl Active {
    /// `None` for what lasts as long as an item is worn, and for vitae.
    pub(crate) fn seconds_left(&self, now: f64) -> Option<f64> {
        (self.cast.duration >= 0.0).then(|| (self.began + self.cast.duration - now).max(0.0))
    }

    pub(crate) fn is_beneficial(&self) -> bool {
        self.has(BENEFICIAL)
    }

    pub(crate) fn is_vitae(&self) -> bool {
        self.has(VITAE)
    }

    fn outlasts_death(&self) -> bool {
        self.cast.duration < 0.0 || self.has(COOLDOWN)
    }

    fn has(&self, bits: u32) -> bool {
        self.cast.effect & bits == bits
    }

    /// Within a category power decides. Among equals, an armour set's highest spell wins, and
    /// after that the newest.
    fn outranks(&self, other: &Self) -> bool {
        let rank = |Self { cast, began }: &Self| {
            let of_a_set = cast.spell_set.is_some_and(|set| set != 0);
            (cast.power, of_a_set.then_some(cast.spell.id), *began, cast.spell.layer)
        };
        self.cast.category == other.cast.category && rank(self) > rank(other)
    }
}

impl Enchantments {
    pub(super) fn handle_event(&mut self, now: f64, event: &GameEvent) {
        match event {
            GameEvent::PlayerDescription(sheet) => {
                self.0.clear();
                for all in sheet.enchantments.iter() {
                    self.add(now, all.multiplying.iter().chain(&all.adding).chain(&all.vitae));
                    self.add(now, &all.cooldowns);
                }
            }
            GameEvent::MagicUpdateEnchantment(one) => self.add(now, [one]),
            GameEvent::MagicUpdateMultipleEnchantments(several) => self.add(now, several),
            GameEvent::MagicRemoveEnchantment(one) | GameEvent::MagicDispelEnchantment(one) => {
                self.remove(*one)
            }
            GameEvent::MagicRemoveMultipleEnchantments(several)
            | GameEvent::MagicDispelMultipleEnchantments(several) => {
                several.iter().for_each(|&one| self.remove(one));
            }
            // Death ends what was cast, but not what is worn, nor the vitae or a cooldown.
            GameEvent::MagicPurgeEnchantments => self.0.retain(Active::outlasts_death),
            GameEvent::MagicPurgeBadEnchantments => {
                self.0.retain(|it| it.outlasts_death() || it.is_beneficial())
            }
            _ => {}
        }
    }

    /// Each, and whether another of its category overrides it.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&Active, bool)> {
        let spells = self.0.iter().filter(|it| !it.has(COOLDOWN));
        spells.map(|it| (it, self.is_surpassed(it)))
    }

    /// Those of the `wanted` spells that no other overrides.
    pub(crate) fn in_force(
        &self,
        wanted: impl Fn(&Active) -> bool,
    ) -> impl Iterator<Item = &Active> {
        self.0.iter().filter(move |it| !it.has(COOLDOWN) && wanted(it) && !self.is_surpassed(it))
    }

    /// The seconds until the items with that number can be used again, and the whole wait. The
    /// server's word that it is over can come a few seconds late, and until then it refuses them.
    pub(crate) fn cooldown(&self, number: u32, now: f64) -> Option<Gauge> {
        let is_it = |it: &&Active| {
            it.has(COOLDOWN) && u32::from(it.cast.spell.id) == COOLDOWN_SPELL | number
        };
        let wait = self.0.iter().find(is_it)?;
        let current = wait.seconds_left(now)?.ceil().max(1.0) as u32;
        Some(Gauge { current, max: wait.cast.duration.ceil() as u32 })
    }

    pub(crate) fn has_cooldowns(&self) -> bool {
        self.0.iter().any(|it| it.has(COOLDOWN))
    }

    fn is_surpassed(&self, spell: &Active) -> bool {
        self.0.iter().any(|other| other.outranks(spell))
    }

    /// What vitals and skills are multiplied by after a death.
    pub(super) fn vitae(&self) -> f32 {
        self.0.iter().find(|it| it.is_vitae()).map_or(1.0, |it| it.cast.amount)
    }

    pub(super) fn factor(&self, kind: u32, key: u32) -> f32 {
        self.on_figure(kind | MULTIPLIES, key).product()
    }

    pub(super) fn bonuses(&self, kind: u32, key: u32) -> impl Iterator<Item = f32> {
        self.on_figure(kind | ADDS, key)
    }

    /// What is added to every skill of a group, such as [`ON_ATTACK_SKILLS`].
    pub(super) fn group_bonus(&self, group: u32) -> f32 {
        self.strongest(move |it| it.has(ON_SKILL | ADDS | group) && it.cast.key == 0).sum()
    }

    fn on_figure(&self, bits: u32, key: u32) -> impl Iterator<Item = f32> {
        self.strongest(move |it| {
            it.has(bits | ON_ONE) && it.cast.key == key
                || it.has(bits | ON_EVERY_ONE) && it.cast.key == 0 && !it.is_vitae()
        })
    }

    /// The amounts of the best of each category, among those that apply.
    fn strongest(&self, applies: impl Fn(&Active) -> bool + Copy) -> impl Iterator<Item = f32> {
        let applying = move || self.0.iter().filter(move |it| applies(it));
        applying()
            .filter(move |it| !applying().any(|other| other.outranks(it)))
            .map(|it| it.cast.amount)
    }

    fn add<'a>(&mut self, now: f64, new: impl IntoIterator<Item = &'a Enchantment>) {
        for cast in new {
            self.remove(cast.spell);
            if self.0.len() < MOST_ENCHANTMENTS {
                self.0.push(Active { cast: cast.clone(), began: now + cast.start });
            }
        }
    }

    /// ACE gives vitae layer 0 in some messages and layer 1 in others.
    fn remove(&mut self, spell: LayeredSpell) {
        self.0.retain(|it| {
            it.cast.spell != spell && !(it.is_vitae() && it.cast.spell.id == spell.id)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_enchantments_is_cut_short_and_those_kept_can_still_change() {
        let cast = |id, power| Enchantment {
            spell: LayeredSpell { id, layer: 1 },
            power,
            ..Enchantment::default()
        };
        let mut enchantments = Enchantments::default();
        let flood = (1..=5000).map(|id| cast(id, 1)).collect();
        enchantments.handle_event(0.0, &GameEvent::MagicUpdateMultipleEnchantments(flood));
        enchantments.handle_event(0.0, &GameEvent::MagicUpdateEnchantment(cast(7, 2)));
        assert_eq!(enchantments.0.len(), MOST_ENCHANTMENTS);
        let winners = enchantments.all().filter(|&(_, overridden)| !overridden);
        assert_eq!(winners.map(|(it, _)| it.cast.spell.id).collect::<Vec<_>>(), [7]);
    }
}
