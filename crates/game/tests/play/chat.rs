//! Chat between players of the practice server, and ACE's lines from a scripted one.

use portalspace_base::Guid;
use portalspace_dat::{Answer, ChatPoseTable, Emote, Record};
use portalspace_game::*;
use portalspace_protocol::message::{Action, Channel, GameEvent, WeenieError};

use crate::stage::{REFERENCE, Stage};

impl Stage {
    /// With that many players at the start, and their names.
    pub(crate) fn company<const N: usize>() -> (Self, [String; N]) {
        let mut stage = Self::new(REFERENCE);
        let peers: [usize; N] = std::array::from_fn(|at| stage.join(&format!("tester{at}")));
        stage.peers.iter_mut().for_each(|peer| peer.clear());
        let names = peers.map(|peer| stage.peers[peer].game.characters()[0].name.clone());
        (stage, names)
    }

    /// Empties every record, has a peer ask something, and waits for all that follows.
    pub(crate) fn afresh(&mut self, peer: usize, command: Command) {
        self.peers.iter_mut().for_each(|peer| peer.clear());
        self.command_as(peer, command);
        self.run(0.3);
    }

    pub(crate) fn types(&mut self, peer: usize, line: &str) {
        self.afresh(peer, Command::Say(line.into()));
    }

    #[track_caller]
    pub(crate) fn last_line(&self, peer: usize) -> &ChatLine {
        let mut events = self.peers[peer].events.iter().rev();
        events.find_map(|it| if let Event::Chat(line) = it { Some(line) } else { None }).unwrap()
    }
}

#[test]
fn accents_survive_speech_tells_and_emotes_and_rooms_carry_any_script() {
    let (mut stage, [ann, bob]) = Stage::company();
    stage.types(0, &format!("/tell {bob}, déjà vu, Œuvre 5€ <b>"));
    assert_eq!(stage.chat(), [format!("You tell {bob}, \"déjà vu, Œuvre 5€ <b>\"")]);
    let text = format!("{ann} tells you, \"déjà vu, Œuvre 5€ <b>\"");
    assert_eq!(
        stage.last_line(1),
        &ChatLine { kind: ChatKind::Tell, text, speaker: Some(ann.clone()) }
    );
    stage.types(1, "/r ça va");
    assert_eq!(stage.chat(), [format!("{bob} tells you, \"ça va\"")]);
    stage.types(0, "/rt encore");
    assert!(stage.peers[1].heard("tells you, \"encore\""));
    stage.types(0, "/e hausse les épaules");
    assert_eq!(stage.peers[1].chat(), [format!("{ann} hausse les épaules")]);

    let long = "Привет 你好 ".repeat(14) + "!";
    stage.types(0, &format!("/cg {long}"));
    assert_eq!(stage.chat(), [format!("[General] You say, \"{long}\"")]);
    assert_eq!(stage.peers[1].chat(), [format!("[General] {ann} says, \"{long}\"")]);
    assert_eq!(stage.last_line(1).kind.tab(), Some(ChatTab::Global));
}

#[test]
fn a_room_is_heard_and_spoken_in_only_between_joining_and_leaving() {
    let (mut stage, [ann, _]) = Stage::company();
    stage.types(1, "/leave trade");
    assert_eq!(stage.peers[1].chat(), ["You have left the Trade channel."]);
    stage.types(0, "/ct bow for sale");
    assert_eq!((stage.chat().len(), stage.peers[1].chat().len()), (1, 0));
    stage.types(1, "/ct how much?");
    assert!(stage.peers[1].heard("/join trade") && stage.peers[1].count("TurbineChat") == 0);
    stage.types(1, "/join Trade");
    assert_eq!(stage.peers[1].chat(), ["You have joined the Trade channel."]);
    stage.types(0, "/trade cheap");
    assert_eq!(stage.peers[1].chat(), [format!("[Trade] {ann} says, \"cheap\"")]);
}

#[test]
fn what_cannot_be_delivered_is_explained() {
    let (mut stage, [_, bob]) = Stage::company();
    stage.types(1, "/afk at tea");
    for (line, answer) in [
        ("/t Nobody, hi", "That player cannot be found."),
        ("/f hi", "You are not in a fellowship."),
        ("/p hi", "You have no allegiance."),
        ("/a hi", "You have no Allegiance channel."),
        ("/r hi", "Nobody has sent you a tell."),
        ("@nonsense now", "Unknown command: nonsense"),
        (&format!("/t {bob}, hi"), &format!("{bob} is away: at tea")),
        ("/loc", "You are at 0xA9B4001B [84.0"),
        ("/age", "You have played for 0m"),
    ] {
        stage.types(0, line);
        assert!(stage.heard(answer), "{line}: {:?}", stage.chat());
    }
}

#[test]
fn a_pose_is_held_while_the_player_types_and_ends_with_a_step() {
    const SIT: u32 = 0x4300_013D;
    let mut stage = Stage::playing(REFERENCE);
    let emote = Emote { to_self: String::new(), to_others: "rests %p legs.".into() };
    let table = ChatPoseTable {
        poses: [("sit".to_owned(), "SitState".to_owned())].into_iter().collect(),
        emotes: [("SitState".to_owned(), emote)].into_iter().collect(),
    };
    let key = ChatPoseTable::key(());
    stage.library.supply(key, Answer::Bytes(table.encode(key.id)));
    let forward = |stage: &Stage| {
        stage.actions().rev().find_map(|(_, action)| match action {
            Action::MoveToState(state) => Some(state.motion.forward),
            _ => None,
        })
    };
    stage.types(0, "*sit* at last");
    assert_eq!(forward(&stage), Some(Some(SIT)));
    assert!(stage.heard("rests his legs.") || stage.heard("rests her legs."));
    assert!(stage.heard("You say, \"at last\""));
    stage.afresh(0, Command::ReleaseAll);
    assert_eq!(forward(&stage), None);
    let before = stage.place();
    stage.hold(Control::Forward, 1.0);
    assert_eq!(forward(&stage), Some(None));
    assert!(stage.place().distance(before) > 1.0);
}

#[test]
fn dying_on_purpose_waits_for_a_yes() {
    let mut stage = Stage::playing(REFERENCE);
    stage.types(0, "/die");
    stage.tap(Control::Cancel);
    assert_eq!((stage.count("Suicide"), stage.session().question()), (0, None));
    stage.types(0, "/die");
    stage.command(Command::Answer(stage.session().question().unwrap().id, true));
    assert_eq!((stage.count("Suicide"), stage.session().question()), (1, None));
}

#[test]
fn aces_own_login_opens_the_rooms_and_its_lines_are_put_in_words() {
    let mut stage = Stage::entered("a1_login_idle_chat_logout");
    stage.types(0, "/clfg anyone?");
    assert_eq!(stage.sent_names(), ["TurbineChat"]);
    stage.types(0, "/mp");
    assert_eq!(stage.actions().last().unwrap().1, &Action::TeleToMarketPlace);

    let on = |channel, name: &str| GameEvent::ChannelBroadcast {
        channel,
        sender_name: name.into(),
        text: "hi".into(),
    };
    let (sender, target, chat_type) = (Guid(0x5000_0099), stage.player(), Default::default());
    let olthoi = GameEvent::Tell {
        text: "hi".into(),
        sender_name: "Claw&".into(),
        sender,
        target,
        chat_type,
    };
    for (event, shown) in [
        (on(Channel::VASSALS, "Ann"), "[Patron] Ann says, \"hi\""),
        (on(Channel::VASSALS, ""), "[To vassals] You say, \"hi\""),
        (on(Channel(0x400_0000), ""), "hi"),
        (GameEvent::UseDone { error: WeenieError(0xF) }, "The spell went wrong."),
        (olthoi, "Claw& tells you, \"hi\""),
    ] {
        stage.say_event(event);
        stage.run(0.1);
        assert_eq!(stage.last_line(0).text, shown);
    }
    stage.types(0, "/r yes");
    assert_eq!(
        stage.actions().last().unwrap().1,
        &Action::Tell { text: "yes".into(), name: "Claw".into() }
    );
}

#[test]
fn text_that_would_come_back_as_question_marks_is_not_sent_except_to_a_room() {
    let mut stage = Stage::playing(REFERENCE);
    for command in [
        Command::Say("Жора".into()),
        Command::Say("/t Ann, Жора".into()),
        Command::Inscribe("Жора".into()),
        Command::Book(BookCommand::Write("Жора".into())),
        Command::Social(SocialCommand::Found("Жора".into())),
    ] {
        stage.clear();
        stage.command(command);
        assert!(stage.toasts()[0].contains("cannot store “Ж”") && stage.sent_names().is_empty());
    }
    stage.types(0, "/cg Жора");
    assert!(stage.heard("Жора"), "{:?}", stage.chat());
    stage.types(0, "“café” – €5");
    assert!(stage.heard("“café” – €5"), "{:?}", stage.chat());
}
