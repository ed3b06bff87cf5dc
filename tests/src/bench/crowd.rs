//! Players who run about in front of the start, and what ACE would say of them: a motion whenever
//! a key goes down or up, and a position every second.

use std::{collections::HashSet, sync::Arc};

use fastrand::Rng;
use glam::{Vec3, vec3};
use portalspace_base::{
    Frame, Guid, Position,
    scene::{Appearance, PaletteRange},
};
use portalspace_dat::{CharGen, ClothingTable, Features, Library, Sex};
use portalspace_physics::{BodyDesc, Kind, Motion, MotionCommand, World};
use portalspace_protocol::message::{
    ItemType, MotionState, Movement, MovementKind, ObjectDescription, ObjectFlags, ObjectInfo,
    ObjectSequences, PhysicsInfo, PhysicsState, PositionUpdate, RadarBehavior, ServerMessage,
};

const FIRST_GUID: u32 = 0x5010_0000;
const OUTFITS: usize = 30;
const ARRIVALS_A_FRAME: usize = 10;
const PLAYER_STATE: u32 = 0x40_0408;
/// Speeds, as multiples of the animations' own.
const RUN_RATE: f32 = 1.5;
const TURN_RATE: f32 = 1.5;
/// A runner turns back on getting this many metres from home.
const ROAMING: f32 = 4.0;
/// Homes lie this many metres ahead of the start, and at most this share of that to a side, so that
/// everyone stays in view.
const AHEAD: (f32, f32) = (16.0, 80.0);
const SPREAD: f32 = 0.4;

pub(super) struct Crowd {
    pub(super) size: usize,
    library: Arc<Library>,
    start: Position,
    physics: World,
    runners: Vec<Runner>,
    colourings: HashSet<Vec<PaletteRange>>,
    rng: Rng,
}

struct Runner {
    guid: Guid,
    home: Position,
    turning: bool,
    next_report: f64,
    sequences: ObjectSequences,
}

impl Crowd {
    pub(super) fn new(library: Arc<Library>, start: Position) -> Self {
        let mut physics = World::new(0.0);
        for north in 0..=1 {
            let landblock = start.cell.landblock().neighbour(0, north).unwrap();
            physics.load_landblock(&library, landblock).unwrap();
        }
        let (runners, colourings) = Default::default();
        Self { size: 0, library, start, physics, runners, colourings, rng: Rng::with_seed(1) }
    }

    pub(super) fn advance(&mut self, now: f64) -> Vec<ServerMessage> {
        let mut messages = Vec::new();
        self.physics.update(now);
        while self.physics.poll_event().is_some() {}
        for Runner { guid, sequences, .. } in
            self.runners.drain(self.size.min(self.runners.len())..)
        {
            self.physics.remove(guid);
            messages
                .push(ServerMessage::ObjectDelete { object: guid, instance: sequences.instance });
        }
        for _ in 0..ARRIVALS_A_FRAME.min(self.size - self.runners.len()) {
            messages.push(self.add_runner(now));
        }
        for runner in &mut self.runners {
            messages.extend(runner.steer(&mut self.physics));
            messages.extend(runner.report(&self.physics, now));
        }
        messages
    }

    fn add_runner(&mut self, now: f64) -> ServerMessage {
        let number = self.runners.len();
        let table = self.library.get::<CharGen>(()).unwrap();
        let sexes = &table.heritages.values().next().unwrap().sexes;
        let sex = sexes.values().nth(number % sexes.values().count()).unwrap();
        let appearance = loop {
            let appearance = self.dress(sex, number % OUTFITS);
            if self.colourings.insert(appearance.palettes.clone()) {
                break appearance;
            }
        };
        let ahead = AHEAD.0 + (AHEAD.1 - AHEAD.0) * self.rng.f32().sqrt();
        let offset = vec3((2.0 * self.rng.f32() - 1.0) * SPREAD * ahead, ahead, 0.0);
        let frame = Frame::facing(self.start.frame.origin + offset, 360.0 * self.rng.f32());
        let home = Position::outdoors(self.start.cell.landblock(), frame).unwrap();
        let runner = Runner {
            guid: Guid(FIRST_GUID + number as u32),
            home,
            turning: false,
            next_report: now + self.rng.f64(),
            sequences: ObjectSequences::default(),
        };

        let model = self.physics.model(&self.library, sex.setup, sex.motion_table).unwrap();
        assert_eq!(model.part_count(), 34);
        let body = BodyDesc {
            kind: Kind::Player,
            motion: Some(runner.motion()),
            ..BodyDesc::new(model, home)
        };
        self.physics.insert(runner.guid, body);
        let physics = PhysicsInfo {
            state: PhysicsState::from_bits_retain(PLAYER_STATE),
            movement: Some(runner.movement()),
            position: Some(home),
            motion_table: Some(sex.motion_table),
            sound_table: sex.sound_table.some(),
            script_table: sex.script_table.some(),
            setup: Some(sex.setup),
            ..PhysicsInfo::default()
        };
        let info = ObjectInfo {
            name: format!("Runner {number}"),
            item_type: ItemType::CREATURE,
            flags: ObjectFlags::PLAYER | ObjectFlags::STUCK | ObjectFlags::ATTACKABLE,
            radar_behavior: Some(RadarBehavior::ALWAYS),
            ..ObjectInfo::default()
        };
        let description = ObjectDescription { guid: runner.guid, appearance, physics, info };
        self.runners.push(runner);
        ServerMessage::ObjectCreate(Box::new(description))
    }

    /// With a face and dyes by chance. No two of the outfits have both the same shirt and hat.
    fn dress(&mut self, sex: &Sex, outfit: usize) -> Appearance {
        let rng = &mut self.rng;
        let features = Features {
            hair_style: rng.u32(..sex.hair_styles.len() as u32),
            hair_colour: rng.u32(..sex.hair_colours.len() as u32),
            eye_colour: rng.u32(..sex.eye_colours.len() as u32),
            skin_shade: rng.f64(),
            ..Features::default()
        };
        let mut appearance = sex.look(&self.library, &features).unwrap().appearance;
        let (shirt, hat) = (outfit % sex.shirts.len(), outfit / sex.shirts.len());
        assert!(hat <= sex.headgear.len());
        let garments = [
            sex.trousers.get(hat % sex.trousers.len()),
            sex.shirts.get(shirt),
            sex.footwear.get(outfit / 2 % sex.footwear.len()),
            sex.headgear.get(hat),
        ];
        for garment in garments.into_iter().flatten() {
            let table = self.library.get::<ClothingTable>(garment.clothing_table).unwrap();
            let dye = *rng.choice(&sex.clothing_colours).unwrap();
            table.dress(&self.library, sex.setup, dye, rng.f64(), &mut appearance).unwrap();
        }
        appearance
    }
}

impl Runner {
    /// Holds the turn key from straying too far until it faces home.
    fn steer(&mut self, physics: &mut World) -> Option<ServerMessage> {
        let here = physics.body(self.guid)?.position();
        let (way, distance) = here.offset_to(&self.home).normalize_and_length();
        let facing = way.dot(here.frame.rotation * Vec3::Y);
        let turning = facing < 0.95 && (self.turning || distance > ROAMING);
        (std::mem::replace(&mut self.turning, turning) != turning).then(|| {
            physics.set_motion(self.guid, &self.motion());
            ServerMessage::UpdateMotion {
                object: self.guid,
                instance: self.sequences.instance,
                sequence: self.sequences.movement.advance(),
                server_control: self.sequences.server_control,
                movement: self.movement(),
            }
        })
    }

    fn report(&mut self, physics: &World, now: f64) -> Option<ServerMessage> {
        let body = physics.body(self.guid).filter(|_| now >= self.next_report)?;
        self.next_report += 1.0;
        Some(ServerMessage::UpdatePosition(PositionUpdate {
            object: self.guid,
            position: body.position(),
            grounded: true,
            velocity: None,
            placement: None,
            instance: self.sequences.instance,
            sequence: self.sequences.position.advance(),
            teleport: self.sequences.teleport,
            force_position: self.sequences.force_position,
        }))
    }

    fn motion(&self) -> Motion {
        Motion {
            style: MotionCommand::NON_COMBAT,
            forward: MotionCommand::RUN_FORWARD,
            forward_speed: RUN_RATE,
            turn_speed: if self.turning { TURN_RATE } else { 0.0 },
            ..Motion::default()
        }
    }

    fn movement(&self) -> Movement {
        let state = MotionState {
            forward: Some(MotionCommand::RUN_FORWARD.to_wire()),
            forward_speed: Some(RUN_RATE),
            turn: self.turning.then(|| MotionCommand::TURN_RIGHT.to_wire()),
            turn_speed: self.turning.then_some(TURN_RATE),
            ..MotionState::default()
        };
        let kind = MovementKind::Motion { state, stick_to: None };
        Movement { autonomous: true, kind, ..Movement::default() }
    }
}
