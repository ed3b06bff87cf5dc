//! One connection, what it has sent and heard in this step, and what it can see.

use glam::Vec3;
use portalspace_base::{Guid, Position};
use portalspace_game::{ChatKind, Class, Event, Game, Object, Phase};

pub(crate) struct Player {
    pub(crate) game: Game,
    pub(crate) events: Vec<Event>,
}

impl Player {
    pub(crate) fn sent(&self, name: &str) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::Sent(it) if *it == name)).count()
    }

    pub(crate) fn received(&self, name: &str) -> usize {
        self.events
            .iter()
            .filter(|event| matches!(event, Event::Received(it) if *it == name))
            .count()
    }

    /// The chat log's lines of one kind.
    pub(crate) fn lines(&self, kind: ChatKind) -> impl Iterator<Item = &str> {
        self.events.iter().filter_map(move |event| match event {
            Event::Chat(line) if line.kind == kind => Some(line.text.as_str()),
            _ => None,
        })
    }

    /// The first few things that the game has said in this step that may explain a failure.
    pub(crate) fn remarks(&self) -> String {
        let remarks = self.events.iter().filter_map(|event| match event {
            Event::Chat(line) if matches!(line.kind, ChatKind::Error | ChatKind::System) => {
                Some(&line.text)
            }
            Event::Toast(text) | Event::Status(text) => Some(text),
            _ => None,
        });
        remarks.take(6).map(|text| format!("; {text}")).collect()
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.game.phase() == Phase::World
    }

    pub(crate) fn guid(&self) -> Guid {
        self.game.session().map_or(Guid::NONE, |session| session.player())
    }

    pub(crate) fn object(&self, guid: Guid) -> Option<&Object> {
        self.game.session()?.object(guid)
    }

    pub(crate) fn name(&self, guid: Guid) -> String {
        self.object(guid).map_or("something", Object::name).to_owned()
    }

    pub(crate) fn position_of(&self, guid: Guid) -> Option<Position> {
        self.game.session()?.position(guid)
    }

    pub(crate) fn position(&self) -> Position {
        self.position_of(self.guid()).unwrap_or_default()
    }

    /// Across the ground, in metres.
    pub(crate) fn distance_to(&self, place: &Position) -> f32 {
        self.position().offset_to(place).truncate().length()
    }

    pub(crate) fn distance(&self, guid: Guid) -> f32 {
        self.position_of(guid).map_or(f32::INFINITY, |place| self.distance_to(&place))
    }

    /// The compass heading towards a place.
    pub(crate) fn bearing(&self, place: &Position) -> f32 {
        let Vec3 { x, y, .. } = self.position().offset_to(place);
        x.atan2(y).to_degrees()
    }

    /// Whether the server's last word on where the player is agrees with our own.
    pub(crate) fn server_agrees(&self) -> bool {
        let confirmed = self.game.session().and_then(|session| session.confirmed_position());
        confirmed.is_some_and(|place| {
            place.cell == self.position().cell && self.distance_to(&place) < 0.1
        })
    }

    /// Objects of a class within `range` metres, nearest first. The dead are left out.
    pub(crate) fn nearby(&self, class: Class, range: f32) -> Vec<Guid> {
        let objects = self.game.session().into_iter().flat_map(|session| session.objects());
        let mut found: Vec<Guid> = objects
            .filter(|it| it.class() == class && it.is_selectable() && it.health() != Some(0.0))
            .map(Object::guid)
            .filter(|&guid| self.distance(guid) <= range)
            .collect();
        found.sort_by(|&a, &b| self.distance(a).total_cmp(&self.distance(b)));
        found
    }

    pub(crate) fn carried(&self) -> impl Iterator<Item = &Object> {
        self.game.session().into_iter().flat_map(|session| session.carried())
    }

    pub(crate) fn equipped(&self) -> impl Iterator<Item = &Object> {
        self.game.session().into_iter().flat_map(|session| session.equipped())
    }

    pub(crate) fn carries(&self, guid: Guid) -> bool {
        self.carried().any(|item| item.guid() == guid)
    }

    /// What is in the open chest or corpse, if one is open.
    pub(crate) fn contents(&self) -> Option<Vec<Guid>> {
        Some(self.game.session()?.container()?.1.map(Object::guid).collect())
    }
}
