//! Skills, vitals, and the experience that raising them costs.

use portalspace_base::{RecordId, layout};

use crate::{
    Table,
    format::{Buckets16, Keyed, text::PaddedText},
};

layout! {
    /// 0x0E000004.
    #[derive(Default)]
    pub struct SkillTable {
        pub skills: Table<u32, Skill> as Keyed<Buckets16>,
    }

    #[derive(Default)]
    pub struct Skill {
        pub description: String as PaddedText,
        pub name: String as PaddedText,
        pub icon: RecordId,
        pub trained_cost: i32,
        /// Including the cost of training. See [`Skill::NOT_FOR_SALE`].
        pub specialised_cost: i32,
        /// 1 is combat, 2 other, 3 magic.
        pub category: u32,
        pub offered_at_creation: bool as u32,
        /// 1 if it can be used untrained, 2 if not.
        pub min_training: u32,
        pub formula: Formula,
        pub upper_bound: f64,
        pub lower_bound: f64,
        pub learning_rate: f64,
    }

    /// The maximum of each vital (`SecondaryAttributeTable`, 0x0E000003).
    #[derive(Copy, Default)]
    pub struct VitalTable {
        pub health: Formula,
        pub stamina: Formula,
        pub mana: Formula,
    }

    /// What attributes give to a skill or a vital.
    #[derive(Copy, Default)]
    pub struct Formula {
        pub bonus: u32,
        pub weights: [u32; 2],
        pub divisor: u32,
        /// 1 strength, 2 endurance, 3 quickness, 4 coordination, 5 focus, 6 self; 0 for none.
        pub attributes: [u32; 2],
    }
}

derived_layout! {
    /// The total experience for each number of raises, from none (0x0E000018). No list is empty.
    #[derive(Default)]
    pub struct ExperienceTable {
        let most: [u32; 5] = [attributes.len(), vitals.len(), trained_skills.len(), specialised_skills.len(), levels.len()]
            .map(|length| length.saturating_sub(1) as u32);
        pub attributes: Vec<u32> [times through(most[0])],
        pub vitals: Vec<u32> [times through(most[1])],
        pub trained_skills: Vec<u32> [times through(most[2])],
        pub specialised_skills: Vec<u32> [times through(most[3])],
        /// By level, from 0.
        pub levels: Vec<u64> [times through(most[4])],
        /// The credits that each level brings; as long as `levels`.
        pub skill_credits: Vec<u32> [times through(most[4])],
    }
}

/// How many numbers run from zero to `last`.
fn through(last: u32) -> usize {
    (last as usize).saturating_add(1)
}

impl Skill {
    /// From this cost up, credits cannot buy it.
    pub const NOT_FOR_SALE: i32 = 999;

    pub fn is_usable_untrained(&self) -> bool {
        self.min_training == 1
    }
}

impl Formula {
    /// The result, rounded, given the value of each attribute by its number.
    pub fn apply(&self, attribute: impl Fn(u32) -> u32) -> u32 {
        if self.divisor == 0 {
            return 0;
        }
        let terms = self.attributes.into_iter().zip(self.weights).filter(|&(id, _)| id != 0);
        let sum = terms.fold(self.bonus, |sum, (id, weight)| {
            sum.wrapping_add(weight.wrapping_mul(attribute(id)))
        });
        (sum as f32 / self.divisor as f32 + 0.5) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_rounds_halves_up_and_gives_nothing_without_a_divisor() {
        let formula = Formula { bonus: 0, weights: [1, 1], divisor: 4, attributes: [5, 6] };
        assert_eq!(formula.apply(|id| if id == 5 { 60 } else { 30 }), 23);
        assert_eq!(Formula { divisor: 0, ..formula }.apply(|_| 100), 0);
    }
}
