//! Crafting: one item used on another makes a third.

use portalspace_base::Guid;
use portalspace_protocol::message::{ChatType, CombatMode, Confirmation, WeenieError};

use super::{World, refusal, society::option};
use crate::world_file::{Behaviour, Recipe};

impl World {
    /// As in ACE, the use is over once the question has been put.
    pub(super) fn begin_craft(&mut self, who: Guid, tool: Guid, target: Guid) -> Option<()> {
        if self.players.get(&who)?.mode != CombatMode::PEACE {
            return self.use_done(who, refusal::CRAFT_IN_COMBAT);
        }
        let Some(recipe) = self.recipe(who, tool, target) else {
            let text =
                format!("The {} does nothing for the {}.", self.name(tool)?, self.name(target)?);
            self.log(who, ChatType::CRAFT, text);
            return self.use_done(who, WeenieError::NONE);
        };
        if !recipe.always_asks && !self.has_option(who, option::ASK_BEFORE_CRAFTING) {
            self.craft(who, tool, target);
            return self.use_done(who, WeenieError::NONE);
        }
        let odds = format!("This works {} times in a hundred.", recipe.chance);
        let asked = self.ask(who, Confirmation::CRAFT, odds, move |world, yes| match yes {
            true => world.craft(who, tool, target),
            false => world.complain(who, refusal::THOUGHT_BETTER),
        });
        self.use_done(who, asked.map_or(refusal::QUESTION_OPEN, |()| WeenieError::NONE))
    }

    /// One of each is used up, whatever comes of it.
    fn craft(&mut self, who: Guid, tool: Guid, target: Guid) -> Option<()> {
        let recipe = self.recipe(who, tool, target)?;
        let (product, name) = (self.make_of_kind(&recipe.makes)?, self.name(target)?);
        if !self.has_room_for(who, &[product]) {
            self.destroy(product);
            return self.hint(who, "There is no room in your pack for what you would make.".into());
        }
        self.resize(who, tool, -1);
        self.resize(who, target, -1);
        let text = if self.rng.u16(0..100) < recipe.chance {
            self.receive(who, product);
            format!("You make the {}.", self.name(product)?)
        } else {
            self.destroy(product);
            format!("You spoil the {name}.")
        };
        self.send_load(who);
        self.log(who, ChatType::CRAFT, text)
    }

    fn recipe(&self, who: Guid, tool: Guid, target: Guid) -> Option<Recipe> {
        let Behaviour::Ingredient(recipe) = &self.things.get(&tool)?.kind.behaviour else {
            return None;
        };
        let fits = std::sync::Arc::ptr_eq(
            self.file.kinds.get(&recipe.on)?,
            &self.things.get(&target)?.kind,
        );
        let at_hand = |item| self.has_at_hand(who, item);
        (fits && tool != target && at_hand(tool) && at_hand(target)).then(|| recipe.clone())
    }
}
