//! Plays the server's side of a recording of ACE with real content into the client, a piece at a
//! time. Between the pieces a test gives commands, and reads what is shown and sent.

use std::{
    collections::VecDeque,
    ops::{Deref, DerefMut},
};

use portalspace_fixtures::capture;
use portalspace_game::Phase;
use portalspace_protocol::message::{
    Action, ClientMessage, PositionUpdate, Sequence, ServerMessage,
};

use crate::{
    script::{Recorded, one_way},
    stage::Stage,
};

/// A [`Stage`] whose server says what ACE said, at ACE's pace, whatever the client sends. The player
/// is put wherever the recorded one walked.
pub(crate) struct Replay {
    stage: Stage,
    from_server: VecDeque<Recorded>,
    from_client: VecDeque<Recorded>,
    /// How far the recording has been played, in its own seconds. It waits while a test runs the stage.
    time: f64,
    force_position: Sequence,
}

impl Replay {
    /// Connected, with nothing played yet.
    pub(crate) fn of(recording: &str) -> Self {
        let lines = capture(&format!("real-content/recordings/{recording}.messages.jsonl"));
        let mut stage = Stage::scripted();
        stage.frame_rate = 10;
        let [from_server, from_client] = ["s2c", "c2s"].map(|way| one_way(&lines, way).into());
        Self { stage, from_server, from_client, time: 0.0, force_position: Sequence(0) }
    }

    /// Played until the player stands in the world, with an empty record.
    pub(crate) fn entered(recording: &str) -> Self {
        let mut replay = Self::of(recording);
        replay.play_to_world();
        replay.clear();
        replay
    }

    /// Plays through the recording's next login.
    #[track_caller]
    pub(crate) fn play_to_world(&mut self) {
        self.play_through("PlayerCreate");
        // This is the answer to LoginComplete.
        self.play_through("SetState");
        self.until(20.0, |stage| stage.phase() == Phase::World);
    }

    /// Plays up to and including the server's next message of that name, such as `StartBarber`.
    #[track_caller]
    pub(crate) fn play_through(&mut self, name: &str) -> ServerMessage {
        let count = self.from_server.iter().position(|line| is_named(line, name));
        let count = count.unwrap_or_else(|| panic!("the server says no more {name}"));
        let message = ServerMessage::decode(&self.from_server[count].bytes).unwrap();
        (0..=count).for_each(|_| self.play_one());
        message
    }

    /// Plays up to the moment when the recorded client next sent a message of that name, and gives
    /// the message. ACE accepted it, so it is what a test can expect of ours.
    #[track_caller]
    pub(crate) fn play_to_request(&mut self, name: &str) -> ClientMessage {
        let is_due = |line: &Recorded| line.time >= self.time && is_named(line, name);
        let index = self.from_client.iter().position(is_due);
        let index = index.unwrap_or_else(|| panic!("the client sends no more {name}"));
        let request = self.from_client.drain(..=index).next_back().unwrap();
        self.play_to(request.time);
        ClientMessage::decode(&request.bytes).unwrap()
    }

    /// The same for an action, such as `ChessMove`, to compare with `last_action`.
    #[track_caller]
    pub(crate) fn play_to_action(&mut self, name: &str) -> Action {
        match self.play_to_request(name) {
            ClientMessage::Action { action, .. } => action,
            other => panic!("{other:?} is not an action"),
        }
    }

    /// Plays all that the server had said by that second of the recording.
    pub(crate) fn play_to(&mut self, time: f64) {
        while self.from_server.front().is_some_and(|line| line.time <= time) {
            self.play_one();
        }
        self.wait_for(time);
    }

    /// Plays the rest, and checks that every message could be read.
    #[track_caller]
    pub(crate) fn play_to_end(&mut self) {
        while !self.from_server.is_empty() {
            self.play_one();
        }
        assert_eq!(self.game.network().skipped_messages, 0);
    }

    fn wait_for(&mut self, time: f64) {
        self.stage.run((time - self.time).max(0.0));
        self.time = self.time.max(time);
    }

    fn play_one(&mut self) {
        let line = self.from_server.pop_front().unwrap();
        self.wait_for(line.time);
        match ServerMessage::decode(&line.bytes) {
            // The client would ignore ACE's echo of the recorded player, so it is made an order.
            Ok(ServerMessage::UpdatePosition(echo)) if echo.object == self.player() => {
                let force_position = self.force_position.advance();
                self.reposition(PositionUpdate { force_position, ..echo });
            }
            Ok(ServerMessage::PlayerCreate { .. }) => {
                self.force_position = Sequence(0);
                self.say_bytes(line.queue, line.bytes);
            }
            _ => self.say_bytes(line.queue, line.bytes),
        }
    }
}

/// The files put `GameEvent.` or `GameAction.` before some names.
fn is_named(line: &Recorded, name: &str) -> bool {
    line.name.rsplit('.').next() == Some(name)
}

impl Deref for Replay {
    type Target = Stage;

    fn deref(&self) -> &Stage {
        &self.stage
    }
}

impl DerefMut for Replay {
    fn deref_mut(&mut self) -> &mut Stage {
        &mut self.stage
    }
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn every_recording_of_play_is_read_to_its_end() {
    for recording in [
        "barber",
        "chess.black",
        "chess.white",
        "contracts",
        "cooldown_and_pet",
        "house.guest",
        "house.owner",
        "luminance_augmentation_fillcomps",
        "titles",
        "wand_and_item_mana",
    ] {
        let mut replay = Replay::entered(recording);
        replay.play_to_end();
        assert_eq!(replay.ending(), "", "{recording}");
    }
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn the_player_goes_where_the_recorded_one_did() {
    let mut replay = Replay::entered("chess.white");
    let start = replay.place();
    let Action::Use { object: board } = replay.play_to_action("Use") else { unreachable!() };
    assert!(replay.place().distance(start) > 5.0);
    assert!(replay.place().distance(replay.place_of(board)) < 8.0);
}
