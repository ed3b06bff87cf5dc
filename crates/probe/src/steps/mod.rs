//! The steps, in order. Each gives the rest of its line when it passes.

mod fighting;
mod health;
mod travel;
mod using;

use crate::{
    Args,
    probe::{Outcome, Probe},
};

type Run = fn(&mut Probe<'_>) -> Outcome;

/// A step, by how far the probe must have got to take it.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    First(Run),
    /// Even if the connection has ended since.
    Connected(Run),
    AtTheList(Run),
    InWorld(Run),
}

pub(crate) fn chosen(args: &Args) -> Vec<(&'static str, Step)> {
    use Step::{AtTheList, Connected, First, InWorld};
    let mut steps = vec![
        ("connect", First(health::connect)),
        ("data files", Connected(health::data_files)),
        ("character", AtTheList(health::character)),
        ("enter", AtTheList(health::enter)),
        ("speech", InWorld(health::speech)),
        ("walk", InWorld(health::walk)),
    ];
    let playing: [(_, Run); _] = [
        ("second player", travel::second_player),
        ("far npc", using::far_npc),
        ("npc behind", using::npc_behind),
        ("cancel", using::cancel),
        ("second npc", using::second_npc),
        ("item", using::item),
        ("key", using::key),
        ("door", using::door),
        ("lifestone", travel::lifestone),
        ("missile", fighting::missile),
        ("magic", fighting::magic),
        ("melee", fighting::melee),
        ("loot", fighting::loot),
        ("recall", travel::recall),
        ("border", travel::border),
        ("portal", travel::portal),
    ];
    steps.extend(playing.into_iter().filter(|_| args.play).map(|(name, run)| (name, InWorld(run))));
    steps.extend(args.die.then_some(("death", InWorld(fighting::death))));
    steps.extend([("log off", InWorld(health::log_off)), ("traffic", AtTheList(health::traffic))]);
    steps
}
