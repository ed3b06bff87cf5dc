//! What scripts get beyond commands: awaited actions, raw appraisals, changes and chat commands.

use std::rc::Rc;

use portalspace_base::Guid;
use portalspace_game::{Destination as To, FailureReason as Why, *};
use portalspace_protocol::message::{GameEvent, WeenieError};

use crate::{
    casting::{MIGHT_OTHER, MIGHT_SELF, mage},
    magic,
    stage::Stage,
    using::inventory::well_supplied,
};

fn begin(stage: &mut Stage, command: Command) {
    stage.clear();
    let now = stage.now();
    stage.peers[0].game.attempt(now, command).unwrap();
    stage.exchange();
}

fn ending(stage: &Stage) -> Option<Result<(), (Why, String)>> {
    stage.events.iter().find_map(|event| match event {
        Event::Attempted(outcome) => Some(outcome.clone().map_err(|it| (it.reason, it.message))),
        _ => None,
    })
}

#[track_caller]
fn outcome(stage: &mut Stage) -> Result<(), (Why, String)> {
    stage.until(30.0, |stage| ending(stage).is_some());
    ending(stage).unwrap()
}

#[track_caller]
fn act(stage: &mut Stage, command: Command) -> Result<(), (Why, String)> {
    begin(stage, command);
    outcome(stage)
}

fn moving(item: Guid, to: To) -> Command {
    Command::Items(ItemCommand::Move { item, to, amount: None })
}

fn supplied() -> Stage {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    stage.latency = 0.03;
    stage
}

fn wish(stage: &mut Stage, options: ScriptOptions) {
    stage.peers[0].game.options.scripts = Rc::new(options);
    stage.run(0.2);
    stage.clear();
}

#[test]
fn an_action_ends_only_once_its_result_can_be_seen() {
    let mut stage = supplied();
    let (sword, wand, chest) = (stage.own("Sword"), stage.own("Wand"), stage.find("Chest"));
    for weapon in [sword, wand] {
        assert_eq!(act(&mut stage, moving(weapon, To::Body)), Ok(()));
        assert_eq!(stage.session().worn(WornSlot::Weapon).unwrap().guid, weapon);
    }
    assert_eq!(act(&mut stage, Command::Activate(chest)), Ok(()));
    assert!(stage.session().is_open(Panel::Container));
    assert_eq!(act(&mut stage, Command::Items(ItemCommand::TakeAll)), Ok(()));
    assert_eq!(stage.listing(chest), [""; 0]);
}

#[test]
fn a_step_that_was_due_before_an_action_began_does_not_end_it() {
    let mut stage = Stage::playing(crate::stage::REFERENCE);
    let apple = stage.find("Apple");
    let between_frames = stage.now() + 0.05;
    stage.peers[0].game.attempt(between_frames, Command::Do(Verb::PickUp, apple)).unwrap();
    assert_eq!(outcome(&mut stage), Ok(()));
    assert!(stage.carries(apple));
}

#[test]
fn an_action_says_who_stopped_it() {
    let mut stage = supplied();
    let (shield, chest) = (stage.own("Shield"), stage.find("Chest"));
    let refused = |words: &str| Err((Why::Refused, words.to_owned()));
    assert_eq!(
        act(&mut stage, Command::Do(Verb::PickUp, chest)),
        refused("Chest cannot be picked up")
    );
    assert_eq!(act(&mut stage, Command::Cast(MIGHT_SELF)).unwrap_err().0, Why::Refused);

    for key in [Control::Backward, Control::Cancel] {
        begin(&mut stage, Command::Activate(chest));
        stage.run(0.3);
        let now = stage.now();
        let second = stage.peers[0].game.attempt(now, Command::Recall);
        assert_eq!(second.unwrap_err().reason, Why::Busy);
        stage.hold(key, 0.1);
        assert_eq!(outcome(&mut stage).unwrap_err().0, Why::Interrupted);
    }

    let ust = stage.own("Ust");
    assert_eq!(act(&mut stage, Command::Activate(ust)), Ok(()));
    assert_eq!(act(&mut stage, moving(shield, To::Salvage)), Ok(()));
    begin(&mut stage, Command::Items(ItemCommand::Salvage));
    stage.run(2.0);
    assert_eq!(ending(&stage), None, "it waits for the player's answer");
    stage.tap(Control::Cancel);
    assert_eq!(outcome(&mut stage).unwrap_err().0, Why::Declined);
    assert!(stage.carries(shield));
}

#[test]
fn a_spell_says_why_the_server_did_not_cast_it() {
    let mut stage = mage(&[MIGHT_SELF, MIGHT_OTHER]);
    let done = |error| GameEvent::UseDone { error };
    let text = "That cannot be enchanted.".to_owned();
    for (before, last, wanted) in [
        (None, Some(WeenieError::NONE), None),
        (
            Some(GameEvent::WeenieError { error: WeenieError::FIZZLED }),
            Some(WeenieError::NONE),
            Some(Why::Fizzled),
        ),
        (None, Some(WeenieError::NOT_ENOUGH_MANA), Some(Why::NoMana)),
        (None, Some(WeenieError::NO_COMPONENTS), Some(Why::NoComponents)),
        (None, Some(WeenieError::TOO_BUSY), Some(Why::Busy)),
        (None, None, Some(Why::Unanswered)),
        (
            Some(GameEvent::CommunicationTransientString { text: text.clone() }),
            Some(WeenieError::NONE),
            Some(Why::Refused),
        ),
    ] {
        begin(&mut stage, Command::Cast(MIGHT_SELF));
        stage.run(0.5);
        assert_eq!(ending(&stage), None);
        for event in before.into_iter().chain(last.map(done)) {
            stage.say_event(event);
        }
        assert_eq!(outcome(&mut stage).err().map(|it| it.0), wanted);
    }
    assert_eq!(ending(&stage), Some(Err((Why::Refused, text))));
}

#[test]
fn a_spell_goes_to_the_target_that_is_named_and_not_to_the_selection() {
    let mut stage = mage(&[MIGHT_OTHER]);
    let boots = stage.give("Boots", |_| ());
    stage.command(Command::CastOn(MIGHT_OTHER, boots));
    let cast = portalspace_protocol::message::Action::CastTargetedSpell {
        target: boots,
        spell: MIGHT_OTHER,
    };
    assert_eq!((stage.last_action(), stage.selection()), (&cast, None));
}

#[test]
fn appraisals_come_raw_and_open_no_window() {
    let mut stage = supplied();
    let (shield, gone) = (stage.own("Shield"), Guid(0x8765_4321));
    for guid in [shield, gone, shield] {
        stage.peers[0].game.appraise(guid).unwrap();
    }
    stage.run(1.0);
    let answers: Vec<_> = (stage.events.iter())
        .filter_map(|it| {
            if let Event::Appraised(guid, answer) = it { Some((*guid, answer)) } else { None }
        })
        .collect();
    let [(first, Err(failure)), (_, Ok(properties))] = answers[..] else { panic!("{answers:?}") };
    assert_eq!((first, &*failure.message), (gone, "That is gone"));
    assert_eq!(properties.strings.get(1).unwrap(), "Shield");
    assert_eq!(
        [19, 105, 131].map(|key| properties.ints.get(key).copied()),
        [30.0, 4.0, 61.0].map(Some)
    );
    assert!(stage.session().panels().is_empty());
}

fn changes(stage: &Stage) -> Vec<&Change> {
    stage
        .events
        .iter()
        .filter_map(|it| if let Event::Changed(it) = it { Some(it) } else { None })
        .collect()
}

#[test]
fn changes_are_told_only_to_a_script_that_listens() {
    let mut stage = magic::armed(&magic::world(""));
    let sword = stage.own("Sword");
    stage.shift(sword, To::Ground, None);
    assert!(changes(&stage).is_empty());

    wish(&mut stage, ScriptOptions { hear_changes: true, ..Default::default() });
    stage.command(Command::Do(Verb::PickUp, sword));
    stage.run(3.0);
    let gone = Change::Objects(Delta { removed: vec![sword.0], ..Delta::default() });
    let come = Change::Items(Delta { added: vec![sword.0], ..Delta::default() });
    assert_eq!(changes(&stage), [&gone, &come]);

    let added = Delta { added: vec![MIGHT_SELF], ..Delta::default() };
    let renewed = Delta { changed: vec![MIGHT_SELF], ..Delta::default() };
    for delta in [added, renewed] {
        assert_eq!(act(&mut stage, Command::Cast(MIGHT_SELF)), Ok(()));
        assert!(changes(&stage).contains(&&Change::Enchantments(delta)));
        let is_spent =
            |it: &&Change| matches!(it, Change::Vitals([_, _, mana]) if mana.current < mana.max);
        assert!(changes(&stage).iter().any(is_spent));
    }
}

#[test]
fn an_add_on_gets_its_chat_command_but_none_of_the_games_or_the_servers() {
    let mut stage = supplied();
    let commands = ["find", "tell", "passwd"].map(String::from).to_vec();
    wish(&mut stage, ScriptOptions { commands, ..Default::default() });
    for line in ["/Find iron key", "@find", "/tell Ann, hi", "/passwd old new"] {
        stage.command(Command::Say(line.into()));
    }
    let heard: Vec<_> = (stage.events.iter())
        .filter_map(|it| {
            if let Event::AddOnCommand(name, rest) = it { Some((&**name, &**rest)) } else { None }
        })
        .collect();
    assert_eq!(
        (heard, stage.count("Talk"), stage.count("Tell")),
        (vec![("find", "iron key")], 2, 1)
    );
}
