//! Everything that a model can do, arranged as the game's motion tables are: each stance has
//! states that loop, and links that play once between states or as actions.

use std::collections::BTreeMap;

use super::{Clip, command::*};

pub(crate) struct Repertoire {
    /// The state in which each stance rests.
    pub rest: u32,
    /// By stance and state.
    pub cycles: BTreeMap<(u32, u32), Clip>,
    /// By stance, the state left, and the state, action or stance taken up.
    pub links: BTreeMap<(u32, u32, u32), Link>,
}

pub(crate) enum Link {
    Forwards(Clip),
    Backwards(Clip),
}

/// The speeds that the game gives to turning (radians a second) and sidestepping (metres).
pub(crate) const TURN_SPEED: f32 = 1.5;
pub(crate) const SIDESTEP_SPEED: f32 = 1.25;

/// The clips that every stance of every creature has.
pub(crate) struct Basics {
    pub idle: Clip,
    pub walk: Clip,
    pub run: Clip,
    pub sidestep: Clip,
    pub turn: Clip,
    pub fall: Clip,
    pub land: Clip,
    pub die: Clip,
}

impl Repertoire {
    pub(crate) fn creature() -> Self {
        Self { rest: READY, cycles: BTreeMap::new(), links: BTreeMap::new() }
    }

    /// A door or a lid, which `opening` takes from off to on.
    pub(crate) fn hinge(opening: Clip) -> Self {
        let shut = Clip { frames: opening.frames[..1].to_vec(), ..Clip::default() };
        Self {
            rest: OFF,
            cycles: [((NON_COMBAT, OFF), shut), ((NON_COMBAT, ON), opening.end())].into(),
            links: [
                ((NON_COMBAT, OFF, ON), Link::Forwards(opening.clone())),
                ((NON_COMBAT, ON, OFF), Link::Backwards(opening)),
            ]
            .into(),
        }
    }

    /// Adds a stance. The first must be the peaceful one, through which the others are reached.
    pub(crate) fn stance(&mut self, stance: u32, basics: Basics) {
        /// Short, because the body answers the keys only as fast as these play.
        const LINK_FRAMES: usize = 3;
        let Basics { idle, walk, run, sidestep, turn, fall, land, die } = basics;
        let looping = [(READY, idle), (WALK, walk), (RUN, run), (FALLING, fall)];
        for (from, leaving) in &looping {
            for (to, entering) in looping.iter().filter(|(to, _)| to != from) {
                let speed = match (*from, *to) {
                    (READY, _) => entering.speed / 2.0,
                    _ => entering.speed,
                };
                self.link(
                    stance,
                    *from,
                    *to,
                    leaving.blend_to(entering, LINK_FRAMES).moving(speed),
                );
            }
        }
        self.link(stance, FALLING, READY, land);
        let others = [(SIDESTEP_RIGHT, sidestep), (TURN_RIGHT, turn), (DEAD, die.end())];
        self.cycles
            .extend(looping.into_iter().chain(others).map(|(state, clip)| ((stance, state), clip)));
        self.link(stance, READY, DEAD, die);
        if stance != NON_COMBAT {
            let [peace, war] = [NON_COMBAT, stance].map(|stance| &self.cycles[&(stance, READY)]);
            let (draw, sheathe) = (peace.blend_to(war, 8), war.blend_to(peace, 8));
            self.link(NON_COMBAT, READY, stance, draw);
            self.link(stance, READY, NON_COMBAT, sheathe);
        }
    }

    pub(crate) fn action(&mut self, stance: u32, action: u32, clip: Clip) {
        self.link(stance, READY, action, clip);
    }

    /// Adds a state that holds the last frame of `enter` until `leave` ends it.
    pub(crate) fn held(&mut self, stance: u32, state: u32, [enter, leave]: [Clip; 2]) {
        self.cycles.insert((stance, state), enter.end());
        self.link(stance, READY, state, enter);
        self.link(stance, state, READY, leave);
    }

    /// Adds a state that holds the last frame of `enter`, and ends by undoing it.
    pub(crate) fn reversible(&mut self, stance: u32, state: u32, enter: Clip) {
        self.cycles.insert((stance, state), enter.end());
        self.links.insert((stance, state, READY), Link::Backwards(enter.clone()));
        self.link(stance, READY, state, enter);
    }

    fn link(&mut self, stance: u32, from: u32, to: u32, clip: Clip) {
        self.links.insert((stance, from, to), Link::Forwards(clip));
    }
}
