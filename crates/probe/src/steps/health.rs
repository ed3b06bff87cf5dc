//! The steps that are harmless on any world.

use portalspace_game::{
    CharacterSummary, ChatKind, Command, Control, DataIterations, Ending, Phase, Sex,
};

use crate::{
    player::Player,
    probe::{Outcome, PATIENCE, Probe, Stop, describe, ensure, skip},
};

/// In seconds. The game itself gives up on a login sooner, and says why.
const SLOW_ANSWER: f64 = 60.0;
const WORDS: &str = "Connection check.";
/// How far to walk, in metres.
const STROLL: f32 = 1.0;

fn has_other_data(me: &Player) -> bool {
    matches!(me.game.ending(), Some(Ending::DataMismatch { .. } | Ending::Patch(_)))
}

pub(super) fn connect(probe: &mut Probe<'_>) -> Outcome {
    probe.connect(&probe.args.account, false)?;
    // A patch holds back the character list, and belongs to the next step.
    let is_in =
        |me: &Player| me.game.phase() == Phase::Characters || me.game.patch_progress().is_some();
    let named = |me: &Player| is_in(me) && me.received("ServerName") > 0;
    probe.expect(SLOW_ANSWER, "character list", |me| named(me) || has_other_data(me))?;
    Ok(format!("logged in to {:?}", probe.me().game.server_name()))
}

pub(super) fn data_files(probe: &mut Probe<'_>) -> Outcome {
    // ACE may ask before or after it lists the characters.
    if !probe.wait(PATIENCE, |probe| probe.me().received("DDD_Interrogation") > 0) {
        return skip("the server did not ask");
    }
    let has_passed = |me: &Player| me.received("DDD_EndDDD") > 0;
    probe.expect(PATIENCE, "verdict", |me| has_passed(me) || me.game.patch_progress().is_some())?;
    // The game itself gives up on a patch that has stopped coming.
    probe.expect(f64::INFINITY, "patch", |me| me.game.patch_progress().is_none())?;
    probe.expect(PATIENCE, "verdict", has_passed)?;
    let versions = probe.me().game.data_versions();
    let verdict = if versions == probe.versions() { "accepted" } else { "patched in memory to" };
    let DataIterations { portal, cell, language } = versions;
    Ok(format!("{verdict}: portal {portal}, cell {cell}, language {language}"))
}

fn chosen(me: &Player, wanted: Option<&str>) -> Option<CharacterSummary> {
    let mut living = me.game.characters().iter().filter(|known| known.deletion_seconds == 0);
    // ACE marks the names of staff with a plus.
    let fits =
        |name: &str| wanted.is_none_or(|it| name.trim_start_matches('+').eq_ignore_ascii_case(it));
    living.find(|known| fits(&known.name)).cloned()
}

pub(super) fn character(probe: &mut Probe<'_>) -> Outcome {
    let wanted = probe.args.character.as_deref();
    if let Some(found) = chosen(probe.me(), wanted) {
        return Ok(format!("found {}", found.name));
    }
    let letters: String =
        probe.args.account.chars().filter(char::is_ascii_alphabetic).take(20).collect();
    let name = wanted.map_or(format!("Probe {letters}"), str::to_owned);
    probe.command(Command::CreateCharacter { name, sex: Sex::Male });
    probe.expect(SLOW_ANSWER, "answer", |me| {
        chosen(me, wanted).is_some() || me.game.refusal().is_some()
    })?;
    let refusal = probe.me().game.refusal().unwrap_or_default();
    chosen(probe.me(), wanted)
        .map(|made| format!("made {}", made.name))
        .ok_or(Stop::Fail(refusal.into()))
}

pub(super) fn enter(probe: &mut Probe<'_>) -> Outcome {
    let Some(character) = chosen(probe.me(), probe.args.character.as_deref()) else {
        return skip("an earlier step failed");
    };
    probe.command(Command::Enter(character.guid));
    // The server shows the player once it has had LoginComplete.
    let shown =
        |me: &Player| me.is_playing() && me.object(me.guid()).is_some_and(|it| it.is_selectable());
    probe.expect(SLOW_ANSWER, "arrival", |me| shown(me) || me.game.refusal().is_some())?;
    ensure(probe.me().is_playing(), probe.me().game.refusal().unwrap_or_default())?;
    probe.pause(1.0);
    probe.home = probe.me().position();
    let known = probe.me().game.session().map_or(0, |session| session.objects().count());
    Ok(format!("at {}, with {known} objects known", describe(&probe.home)))
}

pub(super) fn speech(probe: &mut Probe<'_>) -> Outcome {
    let (asked, echo) = (probe.now(), format!("You say, \"{WORDS}\""));
    probe.command(Command::Say(WORDS.into()));
    probe.expect(PATIENCE, "echo", |me| me.lines(ChatKind::Speech).any(|line| line == echo))?;
    Ok(format!("heard back in {:.0} ms", (probe.now() - asked) * 1000.0))
}

/// There and back, so that a check every minute does not wander off.
pub(super) fn walk(probe: &mut Probe<'_>) -> Outcome {
    let home = probe.home;
    probe.command(Command::Press(Control::Walk));
    let free = [0.0, 180.0, 90.0, 270.0].into_iter().any(|turn| {
        probe.command(Command::Face(home.frame.heading() + turn));
        probe.command(Command::Press(Control::Forward));
        probe.wait(1.0, |probe| probe.me().distance_to(&home) >= STROLL)
    });
    probe.command(Command::Release(Control::Forward));
    ensure(free, "the character cannot move in any direction")?;
    probe.pause(0.3);
    probe.expect(PATIENCE, "echo of the new position", Player::server_agrees)?;
    let walked = probe.me().distance_to(&home);
    probe.go_to(&home, 0.11)?;
    probe.command(Command::Face(home.frame.heading()));
    Ok(format!("{walked:.1} m and back; the server followed"))
}

pub(super) fn log_off(probe: &mut Probe<'_>) -> Outcome {
    let asked = probe.now();
    probe.command(Command::LogOff);
    probe.expect(SLOW_ANSWER, "character list", |me| me.game.phase() == Phase::Characters)?;
    Ok(format!("back at the character list in {:.1} s", probe.now() - asked))
}

pub(super) fn traffic(probe: &mut Probe<'_>) -> Outcome {
    let figures = probe.me().game.network();
    let (packets, unread) = (figures.packets, figures.skipped_messages);
    let line = format!(
        "{} datagrams in, {} out, {} repeated; {} bad checksums, {unread} unreadable messages",
        packets.received,
        packets.sent,
        packets.resent + packets.requested,
        packets.bad_checksums,
    );
    ensure(packets.bad_checksums + unread == 0, &line).map(|()| line)
}
