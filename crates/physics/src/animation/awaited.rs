//! The animations that a motion table still lacks. A person's are 13 MB, and a body needs few of
//! them to stand and move, so the rest come afterwards, a stance at a time.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use portalspace_base::RecordId;
use portalspace_dat::{self as dat, Animation, Library, Missing, MotionTable};

use crate::MotionCommand;

/// Motions that can be played from the same moment, so that no route lacks one of its links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Group {
    /// The low half of the stance's command, as in [`MotionTable::key`].
    stance: u32,
    /// Attacks, spells and gestures, as against standing, moving and changing stance.
    is_actions: bool,
}

pub(super) struct Awaited(Mutex<Vec<Fetch>>);

/// A group's animations.
pub(super) struct Fetch {
    pub group: Group,
    lacking: Vec<RecordId>,
    /// Without those that are absent or broken.
    come: Vec<(RecordId, Arc<Animation>)>,
    is_hurried: bool,
}

impl Group {
    /// Also of a modifier.
    pub(super) fn of_cycle(key: u32) -> Self {
        Self { stance: key >> 16, is_actions: false }
    }

    pub(super) fn of_link((from, to): (u32, u32)) -> Self {
        Self { is_actions: MotionCommand(to).is_action(), ..Self::of_cycle(from) }
    }
}

/// What a body needs before it can be made: the default stance's animations, but for its actions.
pub(crate) fn first_animations(record: &MotionTable) -> impl Iterator<Item = RecordId> {
    let first = Group::of_cycle(MotionTable::key(record.default_stance, 0));
    let motions = motions(record).filter(move |&(group, _)| group == first);
    motions.flat_map(|(_, motion)| &motion.clips).map(|clip| clip.animation)
}

fn motions(record: &MotionTable) -> impl Iterator<Item = (Group, &dat::Motion)> {
    let cycles = record.cycles.iter().chain(record.modifiers.iter());
    let links = record.links.iter().flat_map(|(from, links)| {
        links.iter().map(|(to, motion)| (Group::of_link((*from, *to)), motion))
    });
    cycles.map(|(key, motion)| (Group::of_cycle(*key), motion)).chain(links)
}

impl Awaited {
    pub(super) fn of(record: &MotionTable) -> Self {
        let mut fetches: Vec<Fetch> = Vec::new();
        for (group, motion) in motions(record) {
            let place = fetches.iter().position(|it| it.group == group).unwrap_or_else(|| {
                fetches.push(Fetch { group, lacking: vec![], come: vec![], is_hurried: false });
                fetches.len() - 1
            });
            fetches[place].lacking.extend(motion.clips.iter().map(|clip| clip.animation));
        }
        Self(Mutex::new(fetches))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fetches().is_empty()
    }

    /// A body that wants a stance will soon want its actions too.
    pub(super) fn hurry(&self, group: Group) {
        for fetch in self.fetches().iter_mut() {
            fetch.is_hurried |= fetch.group.stance == group.stance;
        }
    }

    /// Asks for all that is lacking, and gives the groups that have become whole.
    pub(super) fn take_arrivals(&self, library: &Library) -> Vec<Fetch> {
        self.fetches().extract_if(.., |fetch| fetch.advance(library)).collect()
    }

    fn fetches(&self) -> MutexGuard<'_, Vec<Fetch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Fetch {
    pub(super) fn animation(&self, id: RecordId) -> Option<Arc<Animation>> {
        self.come.iter().find(|it| it.0 == id).map(|it| it.1.clone())
    }

    /// Gives whether all have come.
    fn advance(&mut self, library: &Library) -> bool {
        self.lacking.retain(|&id| {
            let answer = if self.is_hurried { library.get(id) } else { library.read_ahead(id) };
            let is_pending = matches!(answer, Err(Missing::Pending));
            self.come.extend(answer.map(|animation| (id, animation)));
            is_pending
        });
        self.lacking.is_empty()
    }
}
