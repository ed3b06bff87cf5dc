//! A visit to a barber.

use portalspace_base::{RecordId, scene::Look};
use portalspace_game::*;
use portalspace_protocol::message::*;

use crate::{records::invented_looks, stage::Stage};

fn visit(heritage: u32, offered: &[BarberChoices], now: BarberChoices) -> Stage {
    let mut stage = Stage::entered("d1_use_far");
    stage.update(None, Property::Int(IntProperty::HERITAGE, heritage as i32));
    stage.offer_looks(heritage, offered);
    stage.say_event(GameEvent::StartBarber(now));
    stage.run(1.5);
    stage
}

fn usual_visit() -> Stage {
    visit(1, &[0, 1, 2].map(invented_looks), invented_looks(1))
}

fn asks(stage: &mut Stage, command: BarberCommand) {
    stage.afresh(0, Command::Barber(command));
}

fn drawn(stage: &Stage) -> Look {
    let objects = &stage.session().scene().unwrap().objects;
    (*objects.iter().find(|it| it.guid == stage.player()).unwrap().look).clone()
}

fn heads(look: &Look) -> Vec<RecordId> {
    look.appearance.parts.iter().filter(|it| it.part == 16).map(|it| it.mesh).collect()
}

#[track_caller]
fn finish(stage: &mut Stage) -> BarberChoices {
    asks(stage, BarberCommand::Finish);
    assert_eq!(stage.count("FinishBarber"), 0);
    stage.agree();
    let Action::FinishBarber(sent) = *stage.last_action() else { panic!("{:?}", stage.sent) };
    sent
}

#[test]
fn looks_are_tried_on_the_players_body_and_sent_as_records() {
    let mut stage = usual_visit();
    let view = stage.session().barber().unwrap();
    assert_eq!(view.choices.iter().map(|it| it.chosen).collect::<Vec<_>>(), [1; 6]);
    assert_eq!((view.shades[0], view.ornament), ((Shade::Skin, 0.5), None));
    let (camera, body) =
        (stage.session().scene().unwrap().camera.position, stage.body(stage.player()));
    let ahead = body.position().frame.to_local(camera.frame.origin);
    assert!(
        ahead.y > 1.0 && ahead.y < 1.5 && ahead.z < body.height(),
        "the face is shown: {ahead}"
    );

    asks(&mut stage, BarberCommand::Choose(Choice::Hair, 2));
    asks(&mut stage, BarberCommand::Shade(Shade::Skin, 0.0));
    assert_eq!(heads(&drawn(&stage)), [invented_looks(2).head]);
    asks(&mut stage, BarberCommand::Choose(Choice::Sex, 0));
    assert_eq!(stage.toasts(), ["A barber cannot change that"]);

    let BarberChoices { head, hair_texture, .. } = invented_looks(2);
    let skin_palette = invented_looks(0).skin_palette;
    let wanted = BarberChoices { head, hair_texture, skin_palette, ..invented_looks(1) };
    assert_eq!(finish(&mut stage), wanted);
    assert!(stage.session().barber().is_none() && !stage.session().is_open(Panel::Barber));
    stage.run(11.0);
    assert!(stage.heard("did not accept your new looks"), "ACE refuses by silence");
}

#[test]
fn closing_the_window_loses_neither_the_fee_nor_the_choices() {
    let mut stage = usual_visit();
    asks(&mut stage, BarberCommand::Choose(Choice::Hair, 2));
    let tried = drawn(&stage);
    stage.afresh(0, Command::Close(Panel::Barber));
    assert!(stage.heard("Type /barber") && stage.count("FinishBarber") == 0);
    let own = drawn(&stage);
    assert_ne!(heads(&own), heads(&tried));
    let clothes = |look: &Look| {
        look.appearance.textures.iter().filter(|it| it.part != 16).copied().collect::<Vec<_>>()
    };
    assert!(clothes(&own) == clothes(&tried) && !clothes(&own).is_empty());

    stage.types(0, "/barber");
    assert_eq!(drawn(&stage), tried);
    asks(&mut stage, BarberCommand::Revert);
    assert_eq!(finish(&mut stage), invented_looks(1));
    stage.types(0, "/barber");
    assert_eq!(stage.toasts(), ["No barber is waiting for you"]);
}

#[test]
fn an_empyrean_can_stop_floating_and_a_shadow_can_lose_the_crown() {
    let mut empyrean = visit(9, &[invented_looks(0)], invented_looks(0));
    assert_eq!(empyrean.session().barber().unwrap().ornament, Some(("Floating", true)));
    asks(&mut empyrean, BarberCommand::Ornament(false));
    assert_eq!(finish(&mut empyrean), BarberChoices { option: 1, ..invented_looks(0) });

    let crowned = BarberChoices { setup: RecordId(0x0200_196F), ..invented_looks(0) };
    let bare = BarberChoices { setup: RecordId(0x0200_1A5F), ..crowned };
    for (before, has_crown, after) in [(crowned, true, bare), (bare, false, crowned)] {
        let mut shadow = visit(5, &[crowned], before);
        assert_eq!(shadow.session().barber().unwrap().ornament, Some(("Crown", has_crown)));
        asks(&mut shadow, BarberCommand::Ornament(!has_crown));
        assert_eq!(finish(&mut shadow), after);
    }
}

#[test]
fn a_style_that_ace_would_refuse_is_not_sent() {
    let twin = BarberChoices { head: invented_looks(0).head, ..invented_looks(1) };
    let mut stage = visit(1, &[invented_looks(0), twin], invented_looks(0));
    asks(&mut stage, BarberCommand::Choose(Choice::Hair, 1));
    asks(&mut stage, BarberCommand::Finish);
    assert!(stage.toasts()[0].contains("choose another") && stage.game.question().is_none());
}

#[test]
fn a_heritage_that_the_data_lacks_is_explained() {
    let mut stage = Stage::entered("d1_use_far");
    stage.update(None, Property::Int(IntProperty::HERITAGE, 77));
    stage.say_event(GameEvent::StartBarber(invented_looks(0)));
    stage.run(1.0);
    assert!(stage.heard("do not describe your looks") && !stage.session().is_open(Panel::Barber));
}
