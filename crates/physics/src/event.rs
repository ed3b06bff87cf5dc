//! What bodies tell the game.

use portalspace_base::Guid;
use portalspace_dat::Action;

use crate::MotionCommand;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub guid: Guid,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    MoveDone(MoveResult),
    /// A move-to has made no headway for a second. It keeps trying; this comes once for each stall.
    Blocked,
    /// The player's held keys took over again after a server's order, which the server cannot know.
    InputResumed,
    ActionDone(MotionCommand),
    /// An animation passed a frame with this hook.
    Hook(Action),
    TakeOff,
    Landed,
    /// The first step of a contact with another body, solid or not, or with a house's barrier.
    Touched(Guid),
    /// A missile struck the map.
    HitScenery,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveResult {
    Arrived,
    /// By input or another order, or because the body has no animation for it.
    Cancelled,
    TargetGone,
    TargetTeleported,
    /// The target was unknown, and there was no fallback.
    NoTarget,
    /// The body went further than the move's fail distance.
    TooFar,
}
