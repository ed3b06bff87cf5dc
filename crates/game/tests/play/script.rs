//! A server that lets the player in with ACE's own recorded messages, and then says what a test wants.

use glam::Vec3;
use portalspace_base::{Frame, Guid, Landblock, Position};
use portalspace_game::{Login, Phase};
use portalspace_protocol::{message::*, transport::Server};
use serde_json::Value;

use crate::{
    peer::login,
    stage::{Host, Stage, address},
};

/// A line of a recording's message file.
pub(crate) struct Recorded {
    pub(crate) time: f64,
    pub(crate) name: String,
    pub(crate) queue: u16,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) fn unhex(line: &Value) -> Vec<u8> {
    hex::decode(line["hex"].as_str().unwrap()).unwrap()
}

/// What the server sent, in the order in which it numbered the messages.
pub(crate) fn recorded(recording: &str) -> Vec<Recorded> {
    one_way(
        &portalspace_fixtures::json_lines(&format!("recordings/{recording}.messages.jsonl")),
        "s2c",
    )
}

/// The messages of a message file that went one way, in the order of their numbers.
pub(crate) fn one_way(lines: &[Value], direction: &str) -> Vec<Recorded> {
    let mut lines: Vec<_> = lines.iter().filter(|line| line["dir"] == direction).collect();
    lines.sort_by_key(|line| line["seq"].as_u64());
    let read = |line: &Value| Recorded {
        time: line["t"].as_f64().unwrap(),
        name: line["name"].as_str().unwrap().into(),
        queue: line["queue"].as_u64().unwrap() as u16,
        bytes: unhex(line),
    };
    lines.into_iter().map(read).collect()
}

/// How ACE described the first object of that name.
pub(crate) fn described(recording: &str, name: &str) -> ObjectDescription {
    let named = |line: &Recorded| match ServerMessage::decode(&line.bytes) {
        Ok(ServerMessage::ObjectCreate(object)) if object.info.name == name => Some(*object),
        _ => None,
    };
    recorded(recording).iter().find_map(named).unwrap()
}

/// A place on the level ground round the start.
pub(crate) fn ground(x: f32, y: f32) -> Position {
    Position::outdoors(Landblock(0xA9B4), Frame::at(Vec3::new(x, y, 94.005))).unwrap()
}

/// For an object's first life.
pub(crate) fn position(object: Guid, position: Position, sequence: u16) -> PositionUpdate {
    let (instance, sequence) = (Sequence(object.is_player().into()), Sequence(sequence));
    PositionUpdate { object, position, grounded: true, instance, sequence, ..Default::default() }
}

pub(crate) fn motion(object: Guid, sequence: u16, movement: Movement) -> ServerMessage {
    let (instance, sequence) = (Sequence(object.is_player().into()), Sequence(sequence));
    ServerMessage::UpdateMotion { object, instance, sequence, server_control: sequence, movement }
}

impl Stage {
    /// Connected, and told nothing.
    pub(crate) fn scripted() -> Self {
        let mut stage = Self::on(Host::Scripted(Server::new(1, 0.0)));
        stage.connect(Login { quick_start: false, ..login("tester") });
        stage.run(0.5);
        stage
    }

    /// Standing in a recording's world, as it was when its player had just arrived.
    pub(crate) fn entered(recording: &str) -> Self {
        let mut stage = Self::scripted();
        stage.enter_as_in(recording);
        stage
    }

    /// Gives the rest of the recording.
    pub(crate) fn enter_as_in(&mut self, recording: &str) -> Vec<Recorded> {
        let mut lines = recorded(recording);
        // The first is the answer to LoginComplete.
        let rest =
            lines.split_off(lines.iter().position(|line| line.name == "SetState").unwrap() + 1);
        for line in lines {
            self.say_bytes(line.queue, line.bytes);
        }
        self.settle(0);
        assert_eq!(self.phase(), Phase::World);
        rest
    }

    pub(crate) fn say_bytes(&mut self, queue: u16, bytes: Vec<u8>) {
        let Host::Scripted(server) = &mut self.host else { panic!("the server is not scripted") };
        server.send(address(0), queue, bytes);
        self.exchange();
    }

    pub(crate) fn say(&mut self, message: ServerMessage) {
        self.say_bytes(message.queue(), message.encode());
    }

    pub(crate) fn say_event(&mut self, event: GameEvent) {
        self.say(ServerMessage::Event { player: self.player(), sequence: 0, event });
    }

    pub(crate) fn create(&mut self, object: ObjectDescription) {
        self.say(ServerMessage::ObjectCreate(Box::new(object)));
    }

    /// Puts an invented item in the player's main pack.
    pub(crate) fn give(&mut self, name: &str, change: impl FnOnce(&mut ObjectInfo)) -> Guid {
        let last = self.session().objects().map(|it| it.guid().0).max().unwrap();
        let guid = Guid(last.max(0x8100_0000) + 1);
        let container = Some(self.player());
        let mut info =
            ObjectInfo { name: name.into(), class: guid.0, container, ..Default::default() };
        change(&mut info);
        self.create(ObjectDescription { guid, info, ..Default::default() });
        guid
    }

    /// Stands a copy of one of `recording`'s objects on the ground.
    pub(crate) fn stand(
        &mut self,
        (recording, like): (&str, &str),
        at: Position,
        change: impl FnOnce(&mut ObjectInfo),
    ) -> Guid {
        let mut object = described(recording, like);
        let last = self.session().objects().map(|it| it.guid().0).max().unwrap();
        (object.guid, object.physics.position) = (Guid(last.max(0x8100_0000) + 1), Some(at));
        change(&mut object.info);
        let guid = object.guid;
        self.create(object);
        self.run(0.3);
        guid
    }

    pub(crate) fn update(&mut self, object: Option<Guid>, property: Property) {
        self.say(ServerMessage::UpdateProperty(PropertyUpdate { sequence: 0, object, property }));
    }

    pub(crate) fn reposition(&mut self, update: PositionUpdate) {
        self.say(ServerMessage::UpdatePosition(update));
    }
}
