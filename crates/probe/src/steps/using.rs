//! Using what stands near the place of entry, by clicks and keys, counting what is sent.

use glam::Vec3;
use portalspace_base::{Guid, Position};
use portalspace_game::{ChatKind, Class, Command, Control, Object, Panel, Verb};

use crate::{
    player::Player,
    probe::{Outcome, PATIENCE, Probe, ensure, skip},
};

/// In metres: far enough that the server must walk the player there, and the furthest to look.
const FAR: f32 = 7.0;
pub(super) const RANGE: f32 = 20.0;
/// In seconds. ACE gives up on a walk after 15.
pub(super) const WALK_LIMIT: f64 = 17.0;
/// For an NPC to finish what it has to say, in seconds.
const QUIET: f64 = 5.0;
/// How long to watch for a door to shut itself, in seconds. Most real ones take five minutes.
const DOOR_WATCH: f64 = 35.0;
const ETHEREAL: u32 = 0x4;

fn has_answered(me: &Player) -> bool {
    me.received("Tell") + me.received("ApproachVendor") > 0
}

/// Checks that there was `count` of a request, and nothing that would have cancelled it.
pub(super) fn sent_only(me: &Player, request: &str, count: usize) -> Outcome {
    let (requests, states) = (me.sent(request), me.sent("MoveToState"));
    let line = format!("{requests} {request}, {states} MoveToState");
    ensure((requests, states) == (count, 0), &line).map(|()| line)
}

fn sight_from_home(probe: &mut Probe<'_>, class: Class, least: f32) -> Outcome<Guid> {
    probe.go_home()?;
    let found = probe.sight(class, least, RANGE)?;
    probe.forget();
    Ok(found)
}

pub(super) fn far_npc(probe: &mut Probe<'_>) -> Outcome {
    let npc = sight_from_home(probe, Class::Npc, FAR)?;
    let distance = probe.me().distance(npc);
    probe.double_click(npc);
    probe.expect(WALK_LIMIT, "answer", has_answered)?;
    probe.pause(QUIET);
    Ok(format!(
        "{} answered from {distance:.0} m; {}",
        probe.me().name(npc),
        sent_only(probe.me(), "Use", 1)?
    ))
}

pub(super) fn npc_behind(probe: &mut Probe<'_>) -> Outcome {
    let npc = probe.sight(Class::Npc, 0.0, FAR)?;
    probe.click(npc);
    let place = probe.me().position_of(npc).unwrap_or_default();
    probe.go_to(&place, 2.5)?;
    probe.command(Command::Face(probe.me().bearing(&place) + 180.0));
    probe.pause(1.2);
    probe.forget();
    probe.tap(Control::Use);
    ensure(probe.me().sent("Use") == 0, "the Use was sent before turning")?;
    probe.expect(PATIENCE, "answer", has_answered)?;
    probe.pause(QUIET);
    Ok(format!(
        "turned round, and {} answered; {}",
        probe.me().name(npc),
        sent_only(probe.me(), "Use", 1)?
    ))
}

fn start_walking(probe: &mut Probe<'_>, npc: Guid) -> Outcome<()> {
    let from = probe.me().position();
    probe.double_click(npc);
    probe.expect(PATIENCE, "order to walk", |me| me.distance_to(&from) > 0.5)
}

pub(super) fn cancel(probe: &mut Probe<'_>) -> Outcome {
    // Not the one just used: ACE lets the last vendor be used from any distance, with no walk.
    let nearest = sight_from_home(probe, Class::Npc, FAR)?;
    let npc = probe.sight(Class::Npc, probe.me().distance(nearest) + 0.01, RANGE)?;
    start_walking(probe, npc)?;
    // On by the keys and into its reach, where a Use that had survived would fire.
    probe.go_to(&probe.me().position_of(npc).unwrap_or_default(), 2.5)?;
    probe.expect(PATIENCE, "UseDone", |me| me.received("UseDone") == 1)?;
    probe.pause(QUIET);
    ensure(!has_answered(probe.me()), "the NPC answered a cancelled Use")?;
    Ok(format!("a key ended the walk, and {} never answered", probe.me().name(npc)))
}

pub(super) fn second_npc(probe: &mut Probe<'_>) -> Outcome {
    let second = sight_from_home(probe, Class::Npc, FAR)?;
    let first = probe.sight(Class::Npc, probe.me().distance(second) + 0.01, RANGE)?;
    start_walking(probe, first)?;
    probe.command(Command::Activate(second));
    probe.expect(WALK_LIMIT, "answer", has_answered)?;
    probe.pause(QUIET);
    let (me, name) = (probe.me(), probe.me().name(second));
    ensure(me.lines(ChatKind::Tell).all(|line| line.starts_with(&name)), "the first answered too")?;
    Ok(format!("only {name} answered; {}", sent_only(me, "Use", 2)?))
}

pub(super) fn item(probe: &mut Probe<'_>) -> Outcome {
    let item = sight_from_home(probe, Class::Item, 0.0)?;
    let distance = probe.me().distance(item);
    probe.click(item);
    probe.tap(Control::PickUp);
    probe.expect(WALK_LIMIT, "item in the pack", |me| me.carries(item))?;
    let sent = sent_only(probe.me(), "PutItemInContainer", 1)?;
    probe.pause(2.0);
    Ok(format!("picked up {} from {distance:.0} m; {sent}", probe.me().name(item)))
}

fn is_locked(probe: &mut Probe<'_>, chest: Guid) -> Outcome<bool> {
    let answers = probe.me().received("IdentifyObjectResponse");
    probe.command(Command::Do(Verb::Examine, chest));
    probe.expect(PATIENCE, "appraisal", |me| me.received("IdentifyObjectResponse") > answers)?;
    let shown = probe.me().game.session().and_then(|session| session.examination());
    Ok(shown.is_some_and(|shown| shown.facts.iter().any(|(_, value)| value == "Locked")))
}

pub(super) fn key(probe: &mut Probe<'_>) -> Outcome {
    probe.go_home()?;
    let Some(key) = probe.me().carried().find(|item| item.is_key()).map(Object::guid) else {
        return skip("the character has no key");
    };
    for chest in probe.me().nearby(Class::Container, RANGE) {
        if !is_locked(probe, chest)? || !probe.look_at(chest) {
            continue;
        }
        let names = format!("{} on {}", probe.me().name(key), probe.me().name(chest));
        probe.forget();
        probe.command(Command::Do(Verb::UseOn, key));
        probe.click(chest);
        probe.expect(WALK_LIMIT, "UseDone", |me| me.received("UseDone") == 1)?;
        let sent = sent_only(probe.me(), "UseWithTarget", 1)?;
        if is_locked(probe, chest)? {
            return skip(format!("tried {names}, which stayed locked"));
        }
        probe.command(Command::Activate(chest));
        probe.expect(PATIENCE, "view of its contents", |me| me.contents().is_some())?;
        probe.command(Command::Close(Panel::Container));
        return Ok(format!("used {names}, which then opened; {sent}"));
    }
    skip("no locked chest in view")
}

pub(super) fn door(probe: &mut Probe<'_>) -> Outcome {
    probe.go_home()?;
    // One that leads indoors says more.
    let doors = probe.me().nearby(Class::Door, RANGE);
    let inner = doors
        .into_iter()
        .find(|&it| probe.me().position_of(it).is_some_and(|at| !at.cell.is_outdoors()));
    let least = inner.map_or(0.0, |door| probe.me().distance(door));
    let door = sight_from_home(probe, Class::Door, least)?;
    let is_open =
        |me: &Player| me.object(door).is_some_and(|it| it.physics_state() & ETHEREAL != 0);
    if is_open(probe.me()) {
        return skip("the nearest door is open already");
    }
    probe.double_click(door);
    probe.expect(WALK_LIMIT, "opening", is_open)?;
    let (opened, sent) = (probe.now(), sent_only(probe.me(), "Use", 1)?);

    let mut beyond = probe.me().position_of(door).unwrap_or_default();
    let (before, through) = (probe.me().position(), beyond.frame.rotation * Vec3::Y);
    beyond.frame.origin += through * 2.0 * before.offset_to(&beyond).dot(through).signum();
    let cell = pass_through(probe, &beyond)?;
    pass_through(probe, &before)?;
    let closing = match probe.wait(opened + DOOR_WATCH - probe.now(), |probe| !is_open(probe.me()))
    {
        true => format!("shut itself after {:.0} s", probe.now() - opened),
        false => format!("was still open after {DOOR_WATCH} s"),
    };
    Ok(format!("{} opened, led to {cell} and {closing}; {sent}", probe.me().name(door)))
}

/// Gives the cell that the server agrees we are in.
fn pass_through(probe: &mut Probe<'_>, to: &Position) -> Outcome {
    ensure(probe.go_to(to, 0.5).is_ok(), "could not walk through the open door")?;
    probe.expect(PATIENCE, "echo of the new position", Player::server_agrees)?;
    Ok(probe.me().position().cell.to_string())
}
