//! Fellowships, allegiances, friends, squelches, and the questions that the server asks.

use portalspace_game::*;
use portalspace_protocol::message::{Action, Confirmation, GameEvent};

use crate::stage::{REFERENCE, Stage};

fn asks(stage: &mut Stage, peer: usize, social: SocialCommand) {
    stage.afresh(peer, Command::Social(social));
}

#[track_caller]
fn answers(stage: &mut Stage, peer: usize, about: &str, yes: bool) {
    stage.until(8.0, |stage| stage.peers[peer].session().question().is_some());
    let question = stage.peers[peer].session().question().unwrap();
    assert!(question.text.contains(about), "{question:?}");
    stage.afresh(peer, Command::Answer(question.id, yes));
}

fn circle(stage: &Stage, peer: usize) -> &SocialView {
    stage.peers[peer].session().social()
}

fn fellows(stage: &Stage, peer: usize) -> Vec<&str> {
    circle(stage, peer).fellowship.iter().flat_map(|it| &it.fellows).map(|it| &*it.name).collect()
}

#[test]
fn a_fellowship_from_its_founding_to_its_end() {
    let (mut stage, [ann, bob]) = Stage::company();
    let [first, second] = [0, 1].map(|peer| stage.peers[peer].player());
    asks(&mut stage, 0, SocialCommand::Found("Les Élus".into()));
    assert_eq!(stage.chat(), ["You are now in the fellowship Les Élus."]);
    asks(&mut stage, 0, SocialCommand::Found("Another".into()));
    assert!(stage.heard("Leave your fellowship first") && stage.count("FellowshipCreate") == 0);

    assert!(stage.peers[1].session().prefers(Preference::IgnoreFellowship), "as on ACE");
    asks(&mut stage, 0, SocialCommand::Recruit(second));
    assert!(stage.heard("not taking invitations"));
    asks(&mut stage, 1, SocialCommand::Prefer(Preference::IgnoreFellowship, false));
    asks(&mut stage, 0, SocialCommand::Recruit(second));
    answers(&mut stage, 1, &format!("{ann} invites you"), false);
    assert_eq!((fellows(&stage, 0).len(), fellows(&stage, 1).len()), (1, 0));
    asks(&mut stage, 0, SocialCommand::Recruit(second));
    answers(&mut stage, 1, &ann, true);
    assert_eq!(stage.chat(), [format!("{bob} has joined the fellowship.")]);
    assert_eq!(fellows(&stage, 1), [&ann, &bob]);

    stage.types(1, "/f pull");
    assert_eq!(stage.chat(), [format!("[Fellowship] {bob} says, \"pull\"")]);
    stage.afresh(0, Command::Press(Control::Social));
    stage.types(1, "/ls");
    let seen = circle(&stage, 0).fellowship.as_ref().unwrap().fellows[1].vitals[2];
    assert!(
        seen.current < seen.max && seen.current == stage.peers[1].session().gauges()[2].current
    );
    stage.run(20.0);

    asks(&mut stage, 1, SocialCommand::Disband);
    assert!(stage.peers[1].heard("Only the fellowship's leader"));
    asks(&mut stage, 0, SocialCommand::SetOpen(true));
    asks(&mut stage, 0, SocialCommand::MakeLeader(second));
    assert!(circle(&stage, 1).fellowship.as_ref().is_some_and(|it| it.open && it.leader == second));
    asks(&mut stage, 1, SocialCommand::Dismiss(first));
    assert_eq!((fellows(&stage, 0), fellows(&stage, 1)), (vec![], vec![&*bob]));

    asks(&mut stage, 0, SocialCommand::Prefer(Preference::AcceptFellowship, true));
    asks(&mut stage, 1, SocialCommand::Recruit(first));
    asks(&mut stage, 1, SocialCommand::Leave);
    assert_eq!(
        stage.chat(),
        [format!("{bob} has left the fellowship."), format!("{ann} now leads the fellowship.")]
    );
    asks(&mut stage, 0, SocialCommand::Disband);
    assert_eq!([&circle(&stage, 0).fellowship, &circle(&stage, 1).fellowship], [&None; 2]);
}

#[test]
fn oaths_make_a_tree_with_its_channels_and_a_break_cuts_it() {
    let (mut stage, [ann, bob, cy]) = Stage::company();
    let guids = [0, 1, 2].map(|peer| stage.peers[peer].player());
    stage.hold(Control::Backward, 2.0);
    stage.run(1.5);
    for (vassal, name) in [(1, &bob), (2, &cy)] {
        asks(&mut stage, vassal, SocialCommand::Swear(guids[vassal - 1]));
        answers(&mut stage, vassal - 1, &format!("{name} wants to swear"), true);
    }
    let low = circle(&stage, 2).allegiance.as_ref().unwrap();
    assert_eq!(
        (&low.monarch.name, &low.patron.as_ref().unwrap().name, low.members),
        (&ann, &bob, 3)
    );
    let top = circle(&stage, 0).allegiance.as_ref().unwrap();
    assert_eq!((top.patron.is_none(), top.vassals.len(), top.followers), (true, 1, 2));

    stage.types(0, "/a muster");
    assert_eq!(stage.peers[2].chat(), [format!("[Allegiance] {ann} says, \"muster\"")]);
    stage.types(2, "/p help");
    assert_eq!(stage.peers[1].chat(), [format!("[Vassal] {cy} says, \"help\"")]);
    assert!(stage.chat().is_empty());
    asks(&mut stage, 2, SocialCommand::Swear(guids[0]));
    assert!(stage.peers[2].heard("You already have a patron."));

    asks(&mut stage, 1, SocialCommand::Break(guids[0]));
    answers(&mut stage, 1, &ann, true);
    assert_eq!(circle(&stage, 0).allegiance, None);
    assert_eq!(circle(&stage, 2).allegiance.as_ref().unwrap().monarch.name, bob);
}

#[test]
fn a_friend_is_seen_to_come_and_go() {
    let (mut stage, [_, bob]) = Stage::company();
    let online =
        |stage: &Stage| circle(stage, 0).friends.iter().map(|it| it.online).collect::<Vec<_>>();
    stage.types(0, &format!("/friends add {}", bob.to_uppercase()));
    assert_eq!((online(&stage), &circle(&stage, 0).friends[0].name), (vec![true], &bob));
    for hidden in [true, false] {
        asks(&mut stage, 1, SocialCommand::Prefer(Preference::AppearOffline, hidden));
        assert_eq!(online(&stage), [!hidden]);
    }
    stage.command_as(1, Command::LogOff);
    stage.until(10.0, |stage| online(stage) == [false]);
    stage.types(0, "/friends");
    assert_eq!(stage.chat(), [format!("Friends: {bob}.")]);
    stage.types(0, &format!("/friends remove {bob}"));
    assert!(online(&stage).is_empty());
}

#[test]
fn a_squelch_silences_speech_tells_rooms_and_the_emotes_that_the_server_lets_through() {
    let (mut stage, [ann, bob]) = Stage::company();
    let lines = ["hi", "/e waves", "/cg hi", &format!("/t {ann}, hi")];
    let heard = |stage: &mut Stage| {
        lines.map(|line| {
            stage.types(1, line);
            !stage.chat().is_empty()
        })
    };
    asks(&mut stage, 0, SocialCommand::Squelch(bob.clone()));
    assert_eq!(circle(&stage, 0).squelched[0].extent, "everything");
    assert_eq!(heard(&mut stage), [false; 4]);
    assert!(stage.peers[1].heard("not delivered"));
    let squelched = circle(&stage, 0).squelched[0].guid;
    asks(&mut stage, 0, SocialCommand::Unsquelch(squelched));
    assert_eq!(heard(&mut stage), [true; 4]);
    stage.types(0, &format!("/squelch -tell {bob}"));
    stage.types(0, "/filter emote");
    assert_eq!(heard(&mut stage), [true, false, true, false]);
    stage.types(0, "/squelch");
    assert_eq!(stage.chat(), [format!("Squelched: {bob} (tell), everybody (emote).")]);
}

#[test]
fn every_kind_of_question_is_shown_and_a_lapsed_one_is_answered_only_where_ace_waits() {
    let mut stage = Stage::entered("a1_login_idle_chat_logout");
    for about in (1..=7).map(Confirmation) {
        let ask = |context| GameEvent::CharacterConfirmationRequest {
            about,
            context,
            text: "Words".into(),
        };
        let answer = |context, accepted| Action::ConfirmationResponse { about, context, accepted };
        stage.say_event(ask(8));
        answers(&mut stage, 0, "Words", true);
        assert_eq!(stage.actions().last().unwrap().1, &answer(8, true));

        stage.say_event(ask(9));
        stage.say_event(GameEvent::CharacterConfirmationDone { about, context: 9 });
        stage.run(0.2);
        assert_eq!(stage.session().question(), None);
        let invitation = matches!(about, Confirmation::FELLOWSHIP | Confirmation::SWEAR_ALLEGIANCE);
        assert_eq!(stage.actions().any(|(_, sent)| *sent == answer(9, false)), !invitation);
    }
}

#[test]
fn crafting_gives_the_odds_to_those_who_want_them_and_a_lapsed_question_blocks_no_other() {
    let knife = "[kinds.knife]\nname = 'Knife'\nsetup = 0x02000030\nstack = 5\n\
                 behaviour.ingredient = { on = 'bread', makes = 'apple' }";
    let kit = "kit = [{ kind = 'knife', count = 2 }, ";
    let mut stage = Stage::playing(&(REFERENCE.replacen("kit = [", kit, 1) + knife));
    let [knife, bread] = ["Knife", "Bread"].map(|name| stage.find(name));
    let apples = stage.named("Apple").len();
    let use_knife = |stage: &mut Stage| {
        stage.command(Command::Do(Verb::UseOn, knife));
        stage.afresh(0, Command::Select(Some(bread)));
    };
    asks(&mut stage, 0, SocialCommand::Prefer(Preference::AskBeforeCrafting, true));
    use_knife(&mut stage);
    answers(&mut stage, 0, "100 times", false);
    assert_eq!(stage.chat(), ["You think better of it."]);
    use_knife(&mut stage);
    stage.until(31.0, |stage| stage.session().question().is_none());
    stage.run(0.2);
    use_knife(&mut stage);
    answers(&mut stage, 0, "100 times", true);
    assert_eq!(stage.chat(), ["You make the Apple."]);
    assert_eq!((stage.named("Apple").len(), stage.carries(bread)), (apples + 1, false));
}

#[test]
fn the_list_of_friends_is_emptied_behind_a_question() {
    use portalspace_protocol::message::{Friend, FriendsChange};

    let mut stage = Stage::entered("d1_use_far");
    let friends = vec![Friend { name: "Ann".into(), ..Default::default() }];
    stage.say_event(GameEvent::FriendsListUpdate { friends, change: FriendsChange::WHOLE_LIST });
    stage.types(0, "/friends clear");
    assert_eq!((circle(&stage, 0).friends.len(), stage.count("RemoveAllFriends")), (1, 0));
    stage.agree();
    assert_eq!((circle(&stage, 0).friends.len(), stage.count("RemoveAllFriends")), (0, 1));
}
