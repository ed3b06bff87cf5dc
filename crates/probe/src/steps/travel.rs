//! Going further: a second player, the lifestone, a landblock border and a portal.

use glam::Vec3;
use portalspace_base::LANDBLOCK_SIZE;
use portalspace_game::{ChatKind, Class, Command, Control};

use super::using::{RANGE, WALK_LIMIT, sent_only};
use crate::{
    player::Player,
    probe::{Outcome, PATIENCE, Probe, describe, ensure, skip},
};

/// In metres: how far to go for a portal or a monster, and how far past a border.
pub(super) const JOURNEY: f32 = 120.0;
const PAST_THE_BORDER: f32 = 4.0;
/// In seconds. A recall's gesture alone takes about 15 in the game.
const TELEPORT_LIMIT: f64 = 40.0;

pub(super) fn second_player(probe: &mut Probe<'_>) -> Outcome {
    let Some(account) = &probe.args.second_account else { return skip("no --second-account") };
    probe.connect(account, true)?;
    let outcome = meet(probe);
    probe.command_as(1, Command::Disconnect);
    probe.players.truncate(1);
    outcome
}

fn meet(probe: &mut Probe<'_>) -> Outcome {
    let settled = |other: &Player| {
        other.is_playing() || other.game.ending().is_some() || other.game.refusal().is_some()
    };
    probe.wait(TELEPORT_LIMIT, |probe| settled(&probe.players[1]));
    let other = &probe.players[1];
    let why =
        other.game.ending().map(ToString::to_string).or(other.game.refusal().map(str::to_owned));
    ensure(other.is_playing(), why.unwrap_or("the second player did not arrive".into()))?;
    if probe.me().distance_to(&other.position()) > RANGE {
        return skip("the second account's character is somewhere else");
    }
    probe.pause(1.5);
    for (mover, watcher) in [(0, 1), (1, 0)] {
        probe.command_as(mover, Command::Press(Control::Backward));
        probe.pause(0.8);
        probe.command_as(mover, Command::Release(Control::Backward));
        probe.command_as(mover, Command::Say("Hello.".into()));
        let followed = probe.wait(PATIENCE, |probe| {
            let (mover, watcher) = (&probe.players[mover], &probe.players[watcher]);
            watcher.position_of(mover.guid()).is_some_and(|seen| mover.distance_to(&seen) < 0.5)
                && watcher.lines(ChatKind::Speech).any(|line| line.ends_with("says, \"Hello.\""))
        });
        ensure(followed, "one player did not see the other move and speak")?;
    }
    Ok(format!("saw and heard {}, who saw and heard us", probe.me().name(probe.players[1].guid())))
}

pub(super) fn lifestone(probe: &mut Probe<'_>) -> Outcome {
    probe.go_home()?;
    let stone = probe.sight(Class::Lifestone, 0.0, RANGE)?;
    probe.forget();
    probe.double_click(stone);
    probe.expect(WALK_LIMIT, "UseDone", |me| me.received("UseDone") == 1)?;
    let told =
        |me: &Player| me.lines(ChatKind::Magic).chain(me.lines(ChatKind::System)).count() > 0;
    probe.expect(PATIENCE, "word of the binding", told)?;
    Ok(format!("bound to {}; {}", probe.me().name(stone), sent_only(probe.me(), "Use", 1)?))
}

/// Waits for a teleport to end, and says where.
pub(super) fn arrival(probe: &mut Probe<'_>) -> Outcome {
    probe
        .expect(TELEPORT_LIMIT, "teleport", |me| me.sent("LoginComplete") > 0 && me.is_playing())?;
    probe.expect(PATIENCE, "end to portal space", |me| {
        me.object(me.guid()).is_some_and(|it| it.is_selectable())
    })?;
    probe.pause(2.0);
    let answers = probe.me().sent("LoginComplete");
    ensure(answers == 1, format!("{answers} LoginComplete were sent"))?;
    Ok(describe(&probe.me().position()))
}

pub(super) fn recall(probe: &mut Probe<'_>) -> Outcome {
    probe.forget();
    probe.command(Command::Recall);
    // ACE refuses new characters until they have left its training academy.
    if probe.wait(2.0, |probe| {
        probe.me().received("WeenieError") > 0 && probe.me().received("PlayerTeleport") == 0
    }) {
        return skip(format!("the server refused{}", probe.me().remarks()));
    }
    Ok(format!("arrived at {}", arrival(probe)?))
}

pub(super) fn border(probe: &mut Probe<'_>) -> Outcome {
    let from = probe.me().position();
    if !from.cell.is_outdoors() {
        return skip("the character is indoors");
    }
    let Vec3 { x, y, .. } = from.frame.origin;
    let ways = [
        (x, Vec3::NEG_X),
        (y, Vec3::NEG_Y),
        (LANDBLOCK_SIZE - x, Vec3::X),
        (LANDBLOCK_SIZE - y, Vec3::Y),
    ];
    let (distance, way) = ways.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let mut beyond = from;
    beyond.frame.origin += way * (distance + PAST_THE_BORDER);
    let there = probe.go_to(&beyond, 1.0).and_then(|()| {
        probe.expect(PATIENCE, "echo of the new position", Player::server_agrees)?;
        Ok(format!("crossed to {}; the server followed", describe(&probe.me().position())))
    });
    // Later steps make do with wherever this ends.
    let _ = probe.go_to(&from, 1.0);
    there
}

pub(super) fn portal(probe: &mut Probe<'_>) -> Outcome {
    let line = take_portal(probe)?;
    // Back by whatever means there are, for the steps that follow.
    let _ = recall(probe).or_else(|_| take_portal(probe));
    Ok(line)
}

fn take_portal(probe: &mut Probe<'_>) -> Outcome {
    let Some(&portal) = probe.me().nearby(Class::Portal, JOURNEY).first() else {
        return skip(format!("no portal within {JOURNEY} m"));
    };
    let name = probe.me().name(portal);
    probe.go_to(&probe.me().position_of(portal).unwrap_or_default(), 8.0)?;
    probe.forget();
    probe.command(Command::Activate(portal));
    let there = arrival(probe)?;
    let sent = sent_only(probe.me(), "Use", 1)?;
    Ok(format!("{name} led to {there}; {sent}"))
}
