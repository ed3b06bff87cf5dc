//! What cannot be undone, and the question that is asked first. ACE asks none of these itself.

use portalspace_dat::{SkillTable, SpellTable};
use portalspace_protocol::message::{Action, ItemType, ObjectFlags};

use crate::{Object, Preference, character::Character, world::World};

/// The classes of the kits that destroy armour or a weapon to take its looks.
const TAILORING_KITS: [u32; 2] = [41956, 51445];
/// The classes of the tools that cut armour down to cover less.
const REDUCTION_TOOLS: [u32; 3] = [42622, 44879, 44880];
/// How many items a question names before it only counts them.
const MOST_NAMED: usize = 6;

/// The question to ask before `action` is sent, if it needs one.
pub(super) fn question(action: &Action, world: &World, character: &Character) -> Option<String> {
    Some(match *action {
        Action::Use { object } => return before_using(world.get(object)?, character),
        Action::UseWithTarget { object, target } => {
            return before_using_on(world.get(object)?, world.get(target)?, character);
        }
        Action::Salvage { ref items, .. } => {
            let names = items.iter().filter_map(|&item| world.get(item)).map(Object::the_name);
            let mut named: Vec<_> = names.take(MOST_NAMED).collect();
            if items.len() > named.len() {
                named.push(format!("{} more", items.len() - named.len()));
            }
            format!("Salvage {}? What is salvaged is destroyed.", named.join(", "))
        }
        Action::RemoveSpell { spell } => {
            let table = world.library.get::<SpellTable>(()).unwrap_or_default();
            let name = table.spells.get(&spell).map_or("this spell", |it| &it.name);
            format!("Forget {name}? You would have to learn it again.")
        }
        Action::TrainSkill { skill, credits } => {
            let table = world.library.get::<SkillTable>(()).unwrap_or_default();
            let name = table.skills.get(&skill.0).map_or("this skill", |it| &it.name);
            let plural = if credits == 1 { "" } else { "s" };
            format!("Train {name} for {credits} skill credit{plural}?")
        }
        Action::BookDeletePage { book, page } => {
            let title = world.get(book).map_or("the book", Object::name);
            format!("Tear page {} out of {title}?", page + 1)
        }
        Action::BreakAllegianceBoot { ref name, .. } => {
            format!("Put {name} out of the allegiance, with all their followers?")
        }
        Action::AllegianceChatBoot { ref name, .. } => {
            format!("Put {name} out of the allegiance's chat? No command lets them back in.")
        }
        Action::ClearAllegianceOfficers => "Dismiss every officer of the allegiance?".into(),
        Action::ClearAllegianceOfficerTitles => "Clear all the officers' titles?".into(),
        Action::DoAllegianceLockAction { action: Action::CLEAR_APPROVED_VASSALS } => {
            "Clear the list of approved vassals?".into()
        }
        Action::RemoveAllPermanentGuests => "Take everyone off your guest list?".into(),
        Action::AbandonHouse => {
            "Abandon your house? Nothing is paid back, and you lose all that is \
                                 stored in it or hangs on its hooks."
                .into()
        }
        Action::EnterPkLite => {
            "Become a Player Killer Lite? Others of that kind can then attack you.".into()
        }
        Action::Suicide => "Kill your character? It costs what any death does.".into(),
        _ => return None,
    })
}

fn before_using(object: &Object, character: &Character) -> Option<String> {
    let (flags, name) = (object.info.flags, object.the_name());
    Some(if flags.contains(ObjectFlags::PK_SWITCH) {
        format!(
            "Use {name}? You will become a player killer, whom other player killers can kill and loot."
        )
    } else if flags.contains(ObjectFlags::NPK_SWITCH) {
        format!("Use {name}? You will no longer be a player killer.")
    } else if object.is_rare_gem() && !character.prefers(Preference::AskBeforeUsingRares) {
        format!("Use up {name}? It is a rare.")
    } else {
        return None;
    })
}

fn before_using_on(tool: &Object, target: &Object, character: &Character) -> Option<String> {
    let (tool_name, name) = (tool.the_name(), target.the_name());
    let is_salvage = tool.info.item_type.contains(ItemType::TINKERING_MATERIAL);
    Some(if target.is_creature() {
        return None;
    } else if tool.is_empty_mana_stone() && !target.info.flags.contains(ObjectFlags::RETAINED) {
        format!("Destroy {name} to fill {tool_name} with its mana?")
    } else if TAILORING_KITS.contains(&tool.info.class) {
        format!("Destroy {name} to take its looks with {tool_name}?")
    } else if REDUCTION_TOOLS.contains(&tool.info.class) {
        format!("Cut {name} down for good with {tool_name}?")
    } else if is_salvage && !character.prefers(Preference::AskBeforeCrafting) {
        format!("Apply {tool_name} to {name}? If that fails, both may be destroyed.")
    } else {
        return None;
    })
}
