//! Casting every spell of a bar in turn.

use portalspace_base::Guid;
use portalspace_dat::{Spell, SpellFlags, SpellTable};
use portalspace_protocol::message::WeenieError;

use super::casting::{Cast, Outcome, is_for_creatures, is_harmful};
use crate::{ChatKind, Class, Event, context::Context};

/// A spell that has fizzled this often is beyond the character, and each try burns components.
const MOST_TRIES: u32 = 8;
/// Seconds before a spell is tried again that found the player busy.
const BUSY_WAIT: f64 = 0.5;
/// Seconds within which casting the same bar again goes on from where it stopped.
const RESUMING_TIME: f64 = 120.0;

#[derive(Default)]
pub(super) struct BarCasting {
    running: Option<Run>,
    /// The last run that was cut short, and when.
    stopped: Option<(Run, f64)>,
}

struct Run {
    spells: Vec<u32>,
    /// The player or item that was selected at the start.
    target: Option<Guid>,
    next: usize,
    tries: u32,
    /// The names of the spells that could not be cast.
    failed: Vec<String>,
    not_before: f64,
    status: String,
}

impl BarCasting {
    pub(super) fn status(&self) -> Option<&str> {
        self.running.as_ref().map(|run| &*run.status)
    }

    /// Spells that harm are left out, so that the command neither fights nor weakens the caster.
    pub(super) fn start(&mut self, bar: &[u32], cx: &mut Context) {
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        let weakens =
            |it: &Spell| it.enchantment.is_some() && !it.flags.contains(SpellFlags::BENEFICIAL);
        let helps =
            |id: &u32| table.spells.get(id).is_some_and(|it| !is_harmful(it) && !weakens(it));
        let spells: Vec<u32> = bar.iter().copied().filter(helps).collect();
        if spells.is_empty() {
            return cx.out.refuse("That bar has no helpful spell on it");
        }
        let target = cx.selected().filter(|it| {
            it.class() == Class::Player
                || it.info.valid_slots.is_some_and(|slots| !slots.is_empty())
                    && cx.world.is_carried(it.guid)
        });
        let target = target.map(|it| it.guid);
        let earlier = self.stopped.take().filter(|(run, at)| {
            run.spells == spells && run.target == target && cx.now - at < RESUMING_TIME
        });
        let (next, failed) = earlier.map(|(run, _)| (run.next, run.failed)).unwrap_or_default();
        let status = "Casting the bar…".into();
        self.running =
            Some(Run { spells, target, next, tries: 0, failed, not_before: cx.now, status });
    }

    /// The spell to cast now, if one is due. Its outcome must come back before the next is asked for.
    pub(super) fn next(&mut self, cx: &mut Context) -> Option<Cast> {
        let run = self.running.as_mut().filter(|run| cx.now >= run.not_before)?;
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        let spell = run.spells[run.next];
        let rules = table.spells.get(&spell)?;
        run.status = format!("Casting {} of {}: {}", run.next + 1, run.spells.len(), rules.name);
        cx.out.events.push_back(Event::Status(run.status.clone()));
        let target = run.target.filter(|it| it.is_player() || !is_for_creatures(rules));
        let target = (rules.target_types != 0).then(|| target.unwrap_or(cx.world.player));
        Some(Cast { spell, wand: None, target, of_bar: true })
    }

    pub(super) fn handle_outcome(&mut self, spell: u32, outcome: Outcome, cx: &mut Context) {
        let Some(run) = self.running.as_mut().filter(|run| run.spells[run.next] == spell) else {
            // The spell that was under way at a stop need not be cast again, if it worked.
            let rest = self.stopped.take_if(|(run, _)| run.spells[run.next] == spell);
            if let Some((mut run, at)) = rest {
                run.next += usize::from(matches!(outcome, Outcome::Cast));
                self.stopped = (run.next < run.spells.len()).then_some((run, at));
            }
            return;
        };
        run.tries += 1;
        match outcome {
            Outcome::Cast => {}
            Outcome::Failed(WeenieError::NOT_ENOUGH_MANA) => {
                return self.stop(", for lack of mana", cx);
            }
            Outcome::Unanswered => return self.stop(", because the spell could not begin", cx),
            Outcome::Failed(WeenieError::FIZZLED) if run.tries < MOST_TRIES => return,
            Outcome::Failed(WeenieError::TOO_BUSY) if run.tries < MOST_TRIES => {
                return run.not_before = cx.now + BUSY_WAIT;
            }
            Outcome::Failed(_) => {
                let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
                run.failed
                    .extend(table.spells.get(&run.spells[run.next]).map(|it| it.name.clone()));
            }
        }
        (run.next, run.tries) = (run.next + 1, 0);
        if let Some(run) = self.running.take_if(|run| run.next == run.spells.len()) {
            // A fizzle that was tried again is no failure to a script.
            cx.out.failure.take_if(|_| run.failed.is_empty());
            cx.out.report(ChatKind::System, run.report(""));
        }
    }

    /// `why` goes on from "stopped".
    pub(super) fn stop(&mut self, why: &str, cx: &mut Context) {
        if let Some(run) = self.running.take() {
            let ending = format!(" and stopped{why}. Cast the bar again to go on");
            cx.out.report(ChatKind::System, run.report(&ending));
            self.stopped = Some((run, cx.now));
        }
    }
}

impl Run {
    fn report(&self, ending: &str) -> String {
        let (cast, all) = (self.next - self.failed.len(), self.spells.len());
        let failed = match &self.failed[..] {
            [] => String::new(),
            names => format!("\nThese failed: {}.", names.join(", ")),
        };
        format!("You cast {cast} of the bar's {all} spells{ending}.{failed}")
    }
}
