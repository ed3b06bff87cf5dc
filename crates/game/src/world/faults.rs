//! Warns of well-formed nonsense from a server, without letting it flood the log.

use portalspace_base::Guid;

/// How many objects are named for each kind of fault.
const MAX_NAMED: usize = 5;

#[derive(Clone, Copy, PartialEq, thiserror::Error, Debug)]
pub(super) enum Fault {
    #[error("has a position that is nowhere; ignoring that")]
    Nowhere,
    #[error("is in a cell that the data files lack; it cannot move")]
    UnknownCell,
    #[error("has a model that the data files lack; it has no shape")]
    MissingModel,
    #[error("is said to hold itself; ignoring that")]
    OwnParent,
    #[error("is ignored, since the server has sent over {} objects", super::MAX_OBJECTS)]
    TooMany,
}

#[derive(Default)]
pub(super) struct Faults(Vec<(Fault, Guid)>);

impl Faults {
    pub(super) fn warn(&mut self, guid: Guid, fault: Fault) {
        let named = self.0.iter().filter(|(kind, _)| *kind == fault).count();
        if named < MAX_NAMED && !self.0.contains(&(fault, guid)) {
            self.0.push((fault, guid));
            tracing::warn!("object {guid} {fault}");
        }
    }
}
