//! Fighting the nearest monsters with each kind of weapon, looting, and dying.

use portalspace_base::Guid;
use portalspace_game::{Class, Command, Control, Object, Panel, Stance};

use super::{
    travel::{JOURNEY, arrival},
    using::{RANGE, WALK_LIMIT},
};
use crate::{
    player::Player,
    probe::{Outcome, PATIENCE, Probe, ensure, skip},
};

/// In seconds.
const FIGHT_LIMIT: f64 = 60.0;
const DYING_LIMIT: f64 = 300.0;
/// From how far to attack, in metres: near enough to charge.
const ENGAGE: f32 = 12.0;
/// When no blow has landed for this many seconds, something stands between.
const FRUITLESS: f64 = 10.0;
const MISSILE: u32 = 0x40;

pub(super) fn missile(probe: &mut Probe<'_>) -> Outcome {
    fight(probe, Stance::Missile)
}

pub(super) fn magic(probe: &mut Probe<'_>) -> Outcome {
    fight(probe, Stance::Magic)
}

pub(super) fn melee(probe: &mut Probe<'_>) -> Outcome {
    fight(probe, Stance::Melee)
}

fn arm(probe: &mut Probe<'_>, stance: Stance) -> Outcome {
    let fits = |item: &&Object| item.stance() == Some(stance);
    let spare = probe.me().carried().find(fits).map(Object::guid);
    if let Some(weapon) = spare {
        probe.command(Command::Activate(weapon));
        probe
            .expect(PATIENCE, "weapon in hand", |me| me.equipped().any(|it| it.guid() == weapon))?;
        probe.pause(2.0);
    }
    match probe.me().equipped().find(fits) {
        Some(weapon) => Ok(weapon.name().into()),
        None => skip("the character has no such weapon"),
    }
}

fn approach_monster(probe: &mut Probe<'_>, near: f32) -> Outcome<Guid> {
    let nearest = |probe: &Probe<'_>| probe.me().nearby(Class::Monster, JOURNEY).first().copied();
    let Some(monster) = nearest(probe) else {
        return skip(format!("no monster within {JOURNEY} m"));
    };
    probe.go_to(&probe.me().position_of(monster).unwrap_or_default(), near)?;
    Ok(nearest(probe).unwrap_or(monster))
}

/// Heads for where the monster stands now, which leads round a fence that it is stuck behind.
fn close_in(probe: &mut Probe<'_>, monster: Guid) {
    let Some(place) = probe.me().position_of(monster) else { return };
    probe.tap(Control::Stop);
    // It will not be reached if the monster stays there.
    let _ = probe.go_to(&place, 1.0);
}

fn is_dead(me: &Player, guid: Guid) -> bool {
    me.object(guid).is_none_or(|object| object.health() == Some(0.0))
}

fn is_casting(me: &Player) -> bool {
    me.sent("CastTargetedSpell") > me.received("UseDone")
}

fn fight(probe: &mut Probe<'_>, stance: Stance) -> Outcome {
    let weapon = arm(probe, stance)?;
    let spells = probe.me().game.session().map(|session| session.spells()).unwrap_or_default();
    let spell = spells.iter().find(|spell| spell.harmful).filter(|_| stance == Stance::Magic);
    if stance == Stance::Magic && spell.is_none() {
        return skip("the character knows no harmful spell");
    }
    let monster = approach_monster(probe, ENGAGE)?;
    let (name, began) = (probe.me().name(monster), probe.now());
    probe.command(Command::Select(Some(monster)));
    probe.forget();
    let (mut flew, mut asked, mut moved) = (false, f64::MIN, began);
    while !is_dead(probe.me(), monster) {
        let me = probe.me();
        ensure(me.game.session().is_some(), "the character is no longer in the world")?;
        if me.received("VictimNotification") > 0 {
            let remarks = me.remarks();
            revival(probe)?;
            return skip(format!("the character died fighting {name}{remarks}"));
        }
        if probe.now() - began > FIGHT_LIMIT {
            let [hits, evaded] =
                ["AttackerNotification", "EvasionAttackerNotification"].map(|it| me.received(it));
            let line = format!(
                "{name} outlasted {FIGHT_LIMIT} s, {hits} hits and {evaded} evasions{}",
                me.remarks()
            );
            let answers = me.received("AttackDone") + me.received("UseDone");
            probe.tap(Control::Stop);
            // If the server carried the attacks out, the character is only too weak.
            return ensure(answers > 0, &line).and(skip(line));
        }
        let unhurt = me.object(monster).and_then(Object::health).is_none_or(|share| share >= 1.0);
        if unhurt && probe.now() - moved > FRUITLESS {
            close_in(probe, monster);
            moved = probe.now();
            continue;
        }
        let Some(session) = me.game.session() else { continue };
        flew |= session
            .objects()
            .any(|it| it.physics_state() & MISSILE != 0 && session.body(it.guid()).is_some());
        let busy = session.combat_bar().height.is_some() || is_casting(me);
        if !busy && probe.now() - asked > 2.0 {
            asked = probe.now();
            probe.command(
                spell.map_or(Command::Press(Control::AttackMedium), |it| Command::Cast(it.id)),
            );
        }
        probe.pause(0.05);
    }
    probe.expect(PATIENCE, "word of the kill", |me| me.received("KillerNotification") > 0)?;
    // At arm's length a projectile lands in the tick that makes it.
    let flight = if flew { ", a projectile seen" } else { "" };
    let (seconds, me) = (probe.now() - began, probe.me());
    let requests = ["TargetedMeleeAttack", "TargetedMissileAttack", "CastTargetedSpell"];
    let requests: usize = requests.into_iter().map(|request| me.sent(request)).sum();
    // ACE takes no other request until a cast has ended.
    probe.wait(PATIENCE, |probe| !is_casting(probe.me()));
    probe.pause(2.0);
    Ok(format!("killed {name} with {weapon} in {seconds:.0} s; {requests} sent{flight}"))
}

pub(super) fn loot(probe: &mut Probe<'_>) -> Outcome {
    probe.wait(PATIENCE, |probe| !probe.me().nearby(Class::Corpse, RANGE).is_empty());
    let Some(&corpse) = probe.me().nearby(Class::Corpse, RANGE).first() else {
        return skip("no corpse nearby");
    };
    let name = probe.me().name(corpse);
    probe.command(Command::Activate(corpse));
    probe.expect(WALK_LIMIT, "view of its contents", |me| me.contents().is_some())?;
    probe.pause(1.0);
    let Some(&item) = probe.me().contents().unwrap_or_default().first() else {
        return skip(format!("{name} opened, and was empty"));
    };
    let taken = probe.me().name(item);
    probe.command(Command::Activate(item));
    // A stack that joins one in the pack is removed instead.
    probe.expect(PATIENCE, "item in the pack", |me| {
        me.carries(item) || me.received("InventoryRemoveObject") > 0
    })?;
    probe.command(Command::Close(Panel::Container));
    probe.pause(2.0);
    Ok(format!("took {taken} from {name}"))
}

pub(super) fn death(probe: &mut Probe<'_>) -> Outcome {
    let (monster, began) = (approach_monster(probe, 4.0)?, probe.now());
    while !probe.wait(FRUITLESS, |probe| probe.me().received("VictimNotification") > 0) {
        ensure(probe.me().game.session().is_some(), "the character is no longer in the world")?;
        if probe.now() - began > DYING_LIMIT {
            return skip(format!("still alive after {DYING_LIMIT} s"));
        }
        if probe.me().received("DefenderNotification") == 0 {
            close_in(probe, monster);
        }
    }
    revival(probe)
}

fn revival(probe: &mut Probe<'_>) -> Outcome {
    let there = arrival(probe)?;
    let revived =
        |me: &Player| me.game.session().is_some_and(|session| session.gauges()[0].current > 0);
    probe.expect(PATIENCE, "return of health", revived)?;
    let from = probe.me().position();
    probe.command(Command::Press(Control::Backward));
    probe.expect(PATIENCE, "movement", |me| me.distance_to(&from) > 1.0)?;
    Ok(format!("was killed, came back at {there} and could move"))
}
