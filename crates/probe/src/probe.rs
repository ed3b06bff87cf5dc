//! What steps are made of: commands, waiting, clicking and getting about.

use std::{
    hash::{BuildHasher, RandomState},
    rc::Rc,
};

use portalspace_base::{Guid, Position};
use portalspace_dat::{Library, PatchLayer};
use portalspace_game::{Class, Command, Control, DataIterations, Game, Login};

use crate::{Args, network::Network, player::Player, steps::Step};

/// How long a server has to answer, in seconds.
pub(crate) const PATIENCE: f64 = 10.0;
/// For the camera to swing round behind the player, in seconds.
const CAMERA_LAG: f64 = 0.6;
/// A walk that gains under `HEADWAY` metres in `STALL` seconds has met something.
const STALL: f64 = 0.8;
const HEADWAY: f32 = 0.5;
/// Degrees off course and seconds, for each try at getting round it.
const DETOURS: [(f32, f64); 8] = [
    (80.0, 0.5),
    (-80.0, 1.0),
    (110.0, 1.5),
    (-110.0, 2.0),
    (80.0, 2.5),
    (-80.0, 3.0),
    (130.0, 3.0),
    (-130.0, 3.0),
];

/// Why a step did not pass.
pub(crate) enum Stop {
    /// There was nothing to try it on, or no way to get there.
    Skip(String),
    Fail(String),
}

pub(crate) type Outcome<T = String> = Result<T, Stop>;

pub(crate) fn skip<T>(why: impl Into<String>) -> Outcome<T> {
    Err(Stop::Skip(why.into()))
}

pub(crate) fn ensure(holds: bool, otherwise: impl Into<String>) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Stop::Fail(otherwise.into())) }
}

pub(crate) struct Probe<'a> {
    pub(crate) args: &'a Args,
    /// The probe's own, and at times a second.
    pub(crate) players: Vec<Player>,
    /// Where the character entered the world.
    pub(crate) home: Position,
    password: String,
    library: Rc<Library>,
    versions: DataIterations,
    network: &'a mut dyn Network,
}

impl<'a> Probe<'a> {
    pub(crate) fn new(
        args: &'a Args,
        password: String,
        library: Rc<Library>,
        versions: DataIterations,
        network: &'a mut dyn Network,
    ) -> Self {
        Self {
            args,
            players: Vec::new(),
            home: Position::default(),
            password,
            library,
            versions,
            network,
        }
    }

    /// Takes a step, unless an earlier failure has put it out of reach.
    pub(crate) fn take(&mut self, step: Step) -> Outcome {
        let me = self.players.first_mut();
        match (step, me) {
            (Step::First(step), _) => step(self),
            (Step::Connected(step), Some(_)) => step(self),
            (Step::AtTheList(step), Some(me)) if me.game.ending().is_none() => step(self),
            (Step::InWorld(step), Some(me)) if me.is_playing() => {
                me.events.clear();
                let outcome = step(self);
                self.command(Command::ReleaseAll);
                outcome
            }
            _ => skip("an earlier step failed"),
        }
    }

    pub(crate) fn connect(&mut self, account: &str, quick_start: bool) -> Outcome<()> {
        let (password, seed) = (self.password.clone(), RandomState::new().hash_one(account));
        let (data, overlay) = (self.versions, self.library.overlay());
        let login = Login { account: account.into(), password, data, overlay, quick_start, seed };
        let game = Game::connect(self.now(), login, self.library.clone());
        let game = game.map_err(|why| Stop::Fail(why.to_string()))?;
        self.players.push(Player { game, events: Vec::new() });
        Ok(())
    }

    pub(crate) fn me(&self) -> &Player {
        &self.players[0]
    }

    pub(crate) fn versions(&self) -> DataIterations {
        self.versions
    }

    pub(crate) fn now(&self) -> f64 {
        self.network.now()
    }

    /// Starts the count of what is sent and heard afresh.
    pub(crate) fn forget(&mut self) {
        self.players[0].events.clear();
    }

    pub(crate) fn command_as(&mut self, player: usize, command: Command) {
        self.players[player].game.handle_command(self.network.now(), command);
        self.drain(player);
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.command_as(0, command);
    }

    pub(crate) fn tap(&mut self, control: Control) {
        self.command(Command::Press(control));
        self.command(Command::Release(control));
    }

    pub(crate) fn pause(&mut self, seconds: f64) {
        self.wait(seconds, |_| false);
    }

    /// Whether `done` came true within `limit` seconds.
    pub(crate) fn wait(&mut self, limit: f64, done: impl Fn(&Self) -> bool) -> bool {
        let deadline = self.now() + limit;
        while !done(self) {
            if self.now() >= deadline || self.me().game.ending().is_some() {
                return false;
            }
            self.frame();
        }
        true
    }

    /// Fails unless `what` comes within `limit` seconds, with whatever the game says of the cause.
    pub(crate) fn expect(
        &mut self,
        limit: f64,
        what: &str,
        done: impl Fn(&Player) -> bool,
    ) -> Outcome<()> {
        if self.wait(limit, |probe| done(probe.me())) {
            return Ok(());
        }
        let me = self.me();
        Err(Stop::Fail(me.game.ending().map_or_else(
            || format!("no {what} in {limit} s{}", me.remarks()),
            ToString::to_string,
        )))
    }

    /// Turns to an object, and says whether a click could take it.
    pub(crate) fn look_at(&mut self, guid: Guid) -> bool {
        let Some(place) = self.me().position_of(guid) else { return false };
        self.command(Command::Face(self.me().bearing(&place)));
        self.pause(CAMERA_LAG);
        self.me().game.session().is_some_and(|session| session.click_points(guid).next().is_some())
    }

    /// Faces the nearest object of a class that is in plain view, from `least` to `most` metres off.
    pub(crate) fn sight(&mut self, class: Class, least: f32, most: f32) -> Outcome<Guid> {
        let mut candidates = self.me().nearby(class, most);
        candidates.retain(|&guid| self.me().distance(guid) >= least);
        match candidates.into_iter().take(8).find(|&guid| self.look_at(guid)) {
            Some(guid) => Ok(guid),
            None => skip(format!("no {class:?} in view from {least} to {most} m away")),
        }
    }

    pub(crate) fn click(&mut self, guid: Guid) {
        let pixel = self.me().game.session().and_then(|session| session.click_points(guid).next());
        self.command(Command::Point(pixel));
        self.tap(Control::Select);
    }

    pub(crate) fn double_click(&mut self, guid: Guid) {
        self.click(guid);
        self.tap(Control::Select);
        self.tap(Control::SelectAndUse);
    }

    /// Runs straight to within `near` metres of a place, feeling a way round what it meets.
    pub(crate) fn go_to(&mut self, place: &Position, near: f32) -> Outcome<()> {
        let mut detours = DETOURS.into_iter();
        let mut last = (self.now(), self.me().distance_to(place));
        while self.me().is_playing() && self.me().distance_to(place) > near {
            self.command(Command::Face(self.me().bearing(place)));
            self.command(Command::Press(Control::Forward));
            self.frame();
            if self.now() - last.0 < STALL {
                continue;
            }
            if last.1 - self.me().distance_to(place) < HEADWAY {
                let Some((degrees, seconds)) = detours.next() else { break };
                self.command(Command::Face(self.me().bearing(place) + degrees));
                self.pause(seconds);
            }
            last = (self.now(), self.me().distance_to(place));
        }
        let arrived = self.me().distance_to(place) <= near;
        self.command(Command::Release(Control::Forward));
        self.pause(0.3);
        if arrived { Ok(()) } else { skip(format!("found no way to {}", describe(place))) }
    }

    pub(crate) fn go_home(&mut self) -> Outcome<()> {
        self.go_to(&self.home.clone(), 0.5)?;
        // So that a slow server does not judge the next request by where we were.
        self.wait(PATIENCE, |probe| probe.me().server_agrees());
        Ok(())
    }

    fn frame(&mut self) {
        self.network.wait();
        for player in 0..self.players.len() {
            let game = &mut self.players[player].game;
            while let Some((port, bytes)) = self.network.receive(player) {
                game.handle_datagram(self.network.now(), port, &bytes);
            }
            game.update(self.network.now());
            // A server's patches last only as long as the probe runs.
            if let Some(Ok(layer)) =
                game.poll_layer().map(|pieces| PatchLayer::open(pieces.concat()))
            {
                self.library.add_layer(layer);
                game.handle_layer_applied();
            }
            self.drain(player);
        }
    }

    fn drain(&mut self, player: usize) {
        let Player { game, events } = &mut self.players[player];
        events.extend(std::iter::from_fn(|| game.poll_event()));
        while let Some(transmit) = game.poll_transmit() {
            self.network.send(player, transmit);
        }
    }
}

/// However the probe ends, it leaves nobody standing in the world.
impl Drop for Probe<'_> {
    fn drop(&mut self) {
        (0..self.players.len()).for_each(|player| self.command_as(player, Command::Disconnect));
    }
}

pub(crate) fn describe(place: &Position) -> String {
    format!("{} ({:.1}, {:.1})", place.cell, place.frame.origin.x, place.frame.origin.y)
}
