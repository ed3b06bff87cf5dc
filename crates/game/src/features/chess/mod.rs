//! A game of chess. The server tells each player only of moves, so the board is kept here.

mod ground;
mod rules;

use portalspace_base::{Guid, scene::Scene};
use portalspace_protocol::message::{Action, ChessMove, GameEvent, ItemType};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::rules::{ChessPiece, ChessSide, Square};
use self::{ground::Ground, rules::Board};
use super::{Refusal, activity::Activity};
use crate::{ChatKind, Object, Panel, context::Context, picking::Ray, world::World};

/// What `GameOver` names as the winner of a drawn game.
const DRAWN: i32 = -1;
/// Metres from the board. ACE ends the game of a player who is 40 away.
const STRAYING: f32 = 28.0;
const CHOSEN_COLOUR: [u8; 4] = [255, 214, 110, 255];
const TARGET_COLOUR: [u8; 4] = [120, 255, 110, 255];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChessCommand {
    /// Joins at the nearest board, or shows the game that the player is in.
    Join,
    /// What a click on a square does: it chooses a piece, or moves the chosen one there.
    Touch(Square),
    Move(Square, Square),
    /// Offers or accepts a draw, or with `false` takes the offer back.
    Draw(bool),
    /// Gives up once the player has confirmed it, or leaves a game that has not begun.
    Resign,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Chess")]
pub struct ChessView {
    pub side: ChessSide,
    /// The server names nobody before their first move.
    pub opponent: Option<String>,
    pub stage: ChessStage,
    /// The stage in words.
    pub status: String,
    /// From a1 along each rank to h8.
    pub squares: Vec<Option<(ChessSide, ChessPiece)>>,
    pub chosen: Option<Square>,
    /// Where the chosen piece may go.
    pub targets: Vec<Square>,
    pub last_move: Option<(Square, Square)>,
    /// The king that is in check.
    pub check: Option<Square>,
    pub we_offer_draw: bool,
    pub they_offer_draw: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChessStage {
    /// For an opponent.
    Waiting,
    OurTurn,
    /// The server answers a move only when the piece has walked there, which takes seconds.
    Moving,
    TheirTurn,
    Won,
    Lost,
    Drawn,
    /// It ended with no result.
    Abandoned,
}

#[derive(Default)]
pub(crate) struct Chess(Option<Match>);

struct Match {
    board: Guid,
    side: ChessSide,
    opponent: Option<String>,
    stage: ChessStage,
    position: Board,
    last_move: Option<(Square, Square)>,
    /// The player's move that the server has not yet answered.
    sent: Option<(Square, Square)>,
    chosen: Option<Square>,
    we_offer_draw: bool,
    they_offer_draw: bool,
    is_straying: bool,
}

impl ChessStage {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Won | Self::Lost | Self::Drawn | Self::Abandoned)
    }
}

impl Chess {
    pub(crate) fn view(&self) -> Option<ChessView> {
        let game = self.0.as_ref()?;
        let shown = game.sent.map_or(game.position, |(from, to)| game.position.after(from, to));
        Some(ChessView {
            side: game.side,
            opponent: game.opponent.clone(),
            stage: game.stage,
            status: game.status(),
            squares: Square::all().map(|square| shown.on(square)).collect(),
            chosen: game.chosen,
            targets: game.targets(),
            last_move: game.sent.or(game.last_move),
            check: shown.checked_king(shown.turn),
            we_offer_draw: game.we_offer_draw,
            they_offer_draw: game.they_offer_draw,
        })
    }

    /// Whether using `object` would join a second game. ACE would even seat the player against themselves.
    pub(crate) fn would_join_twice(&self, object: &Object) -> bool {
        is_board(object) && self.0.as_ref().is_some_and(|game| !game.stage.is_over())
    }

    pub(crate) fn handle_command(
        &mut self,
        command: ChessCommand,
        activity: &mut Activity,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let Some(game) = self.0.as_mut().filter(|game| !game.stage.is_over()) else {
            if command != ChessCommand::Join {
                return Err("You are not playing chess".into());
            }
            activity.use_object(nearest_board(cx).ok_or("There is no chess board here")?, cx);
            return Ok(());
        };
        match command {
            ChessCommand::Join => cx.panels.open(Panel::Chess),
            ChessCommand::Touch(square) => game.touch(square, cx)?,
            ChessCommand::Move(from, to) => game.make_move(from, to, cx)?,
            ChessCommand::Resign if game.stage == ChessStage::Waiting => cx.send(Action::ChessQuit),
            ChessCommand::Resign => {
                cx.confirm("Resign? It counts as a lost game.".into(), Action::ChessQuit)
            }
            ChessCommand::Draw(_) if game.stage == ChessStage::Waiting => {
                return Err("The game has not begun".into());
            }
            ChessCommand::Draw(offered) => game.offer_draw(offered, cx),
        }
        Ok(())
    }

    /// Takes a click in the world on the player's turn, if it is on a piece or a square.
    pub(crate) fn click(
        &mut self,
        hit: Option<Guid>,
        ray: &Ray,
        scene: &Scene,
        cx: &mut Context,
    ) -> Option<Result<(), Refusal>> {
        let game = self.0.as_mut().filter(|game| game.stage == ChessStage::OurTurn)?;
        let world = &cx.world;
        let square = match hit.filter(|&hit| hit != game.board) {
            Some(it) => ground::square_under(world.get(it)?, &world.position(game.board)?, world)?,
            None => Ground::of(game.board, scene, world)?.met_by(ray)?,
        };
        Some(game.touch(square, cx))
    }

    /// Outlines the chosen piece's square in the world, and those to which it may go.
    pub(crate) fn draw(&self, scene: &mut Scene, cx: &Context) {
        if let Some(game) = &self.0
            && let Some(chosen) = game.chosen
            && let Some(ground) = Ground::of(game.board, scene, &cx.world)
        {
            ground.outline(chosen, CHOSEN_COLOUR, scene);
            for target in game.targets() {
                ground.outline(target, TARGET_COLOUR, scene);
            }
        }
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        if let GameEvent::JoinGameResponse { board, team } = *event {
            let Some(side) = side_of(team) else {
                return cx.out.toast("Two others are playing at that board");
            };
            self.0.insert(Match::new(board, side)).announce(cx);
            cx.panels.open(Panel::Chess);
        } else if let Some(game) = self.0.as_mut().filter(|game| !game.stage.is_over()) {
            game.handle_event(event, cx);
        }
    }

    /// A game goes on while its window is closed. A finished one lasts as long as the window.
    pub(crate) fn update(&mut self, cx: &mut Context) {
        self.0.take_if(|game| game.stage.is_over() && !cx.panels.is_open(Panel::Chess));
        let Some(game) = self.0.as_mut().filter(|game| !game.stage.is_over()) else { return };
        let is_straying = cx.world.distance(game.board).is_some_and(|it| it > STRAYING);
        if !std::mem::replace(&mut game.is_straying, is_straying) && is_straying {
            cx.out.toast("Go further from the board, and you give up the game");
        }
    }
}

impl Match {
    fn new(board: Guid, side: ChessSide) -> Self {
        Self {
            board,
            side,
            opponent: None,
            stage: ChessStage::Waiting,
            position: Board::default(),
            last_move: None,
            sent: None,
            chosen: None,
            we_offer_draw: false,
            they_offer_draw: false,
            is_straying: false,
        }
    }

    fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        match *event {
            GameEvent::StartGame { board, team } if board == self.board => {
                self.position.turn = side_of(team).unwrap_or(ChessSide::White);
                cx.panels.open(Panel::Chess);
                self.begin_turn(cx);
                self.announce(cx);
            }
            GameEvent::MoveResponse { board, result } if board == self.board => {
                let Some((from, to)) = self.sent.take() else { return };
                if result > 0 {
                    self.play(from, to, cx);
                } else {
                    self.stage = ChessStage::OurTurn;
                    cx.out.refuse("The server refused that move");
                }
            }
            GameEvent::OpponentTurn { board, turn: ChessMove { player, from, to, .. }, .. }
                if board == self.board =>
            {
                let [from, to] = [from, to].map(|it| it.and_then(Square::at));
                let Some((from, to)) = from.zip(to) else { return };
                self.opponent =
                    cx.world.get(player).map(|it| it.name().into()).or(self.opponent.take());
                self.sent = None;
                self.play(from, to, cx);
                cx.out.toast(format!("{from} to {to}. {}", self.status()));
            }
            GameEvent::OpponentStalemate { board, offered, .. } if board == self.board => {
                self.they_offer_draw = offered;
                let act = if offered { "offers a draw" } else { "no longer offers a draw" };
                tell(format!("{} {act}.", self.opponent.as_deref().unwrap_or("Your opponent")), cx);
            }
            GameEvent::GameOver { board, winner } if board == self.board => {
                self.stage = match side_of(winner) {
                    Some(side) if side == self.side => ChessStage::Won,
                    Some(_) => ChessStage::Lost,
                    None if winner == DRAWN => ChessStage::Drawn,
                    None => ChessStage::Abandoned,
                };
                (self.sent, self.chosen) = (None, None);
                (self.we_offer_draw, self.they_offer_draw) = (false, false);
                self.announce(cx);
            }
            _ => {}
        }
    }

    fn touch(&mut self, square: Square, cx: &mut Context) -> Result<(), Refusal> {
        self.check_turn()?;
        match self.chosen {
            Some(chosen) if chosen == square => self.chosen = None,
            _ if self.position.side_on(square) == Some(self.side) => self.chosen = Some(square),
            Some(chosen) => self.make_move(chosen, square, cx)?,
            None => return Err("Choose one of your own pieces first".into()),
        }
        Ok(())
    }

    fn make_move(&mut self, from: Square, to: Square, cx: &mut Context) -> Result<(), Refusal> {
        self.check_turn()?;
        if self.position.side_on(from) != Some(self.side) {
            return Err(format!("You have no piece on {from}"));
        } else if !self.position.reach(from).contains(&to) {
            return Err(format!("That piece cannot go to {to}"));
        } else if !self.position.moves(from).contains(&to) {
            return Err("That would leave your king in check".into());
        }
        (self.stage, self.sent, self.chosen) = (ChessStage::Moving, Some((from, to)), None);
        cx.send(Action::ChessMove { from: from.place(), to: to.place() });
        Ok(())
    }

    fn check_turn(&self) -> Result<(), Refusal> {
        match self.stage {
            ChessStage::OurTurn => Ok(()),
            ChessStage::Waiting => Err("The game has not begun".into()),
            _ => Err("It is not your turn".into()),
        }
    }

    fn offer_draw(&mut self, offered: bool, cx: &mut Context) {
        self.we_offer_draw = offered;
        cx.send(Action::ChessStalemate { offered });
    }

    fn play(&mut self, from: Square, to: Square, cx: &mut Context) {
        (self.position, self.last_move) = (self.position.after(from, to), Some((from, to)));
        self.begin_turn(cx);
    }

    /// ACE ends no game by the rules, so the mated player resigns, and in a stalemate both offer a draw.
    fn begin_turn(&mut self, cx: &mut Context) {
        let is_ours = self.position.turn == self.side;
        self.stage = if is_ours { ChessStage::OurTurn } else { ChessStage::TheirTurn };
        self.chosen = None;
        match (self.position.has_move(), self.is_check()) {
            (false, true) if is_ours => cx.send(Action::ChessQuit),
            (false, false) => self.offer_draw(true, cx),
            _ => {}
        }
    }

    fn is_check(&self) -> bool {
        self.position.checked_king(self.position.turn).is_some()
    }

    fn targets(&self) -> Vec<Square> {
        self.chosen.map(|from| self.position.moves(from)).unwrap_or_default()
    }

    fn status(&self) -> String {
        let has_move = self.position.has_move();
        let state = match (has_move, self.is_check()) {
            (true, true) if !self.stage.is_over() && self.sent.is_none() => "Check! ",
            (true, _) => "",
            (false, true) => "Checkmate. ",
            (false, false) => "Stalemate. ",
        };
        let stage = match self.stage {
            ChessStage::Waiting => "Waiting for an opponent.",
            ChessStage::OurTurn | ChessStage::TheirTurn if !has_move => "",
            ChessStage::OurTurn => "Your move.",
            ChessStage::Moving => "Your piece is on its way…",
            ChessStage::TheirTurn => "Your opponent's move.",
            ChessStage::Won => "You have won.",
            ChessStage::Lost => "You have lost.",
            ChessStage::Drawn => "The game is drawn.",
            ChessStage::Abandoned => "The game is off.",
        };
        format!("{state}{stage}").trim_end().to_owned()
    }

    fn announce(&self, cx: &mut Context) {
        let side = if self.side == ChessSide::White { "white" } else { "black" };
        match self.stage {
            ChessStage::Waiting => tell(format!("You play {side}. {}", self.status()), cx),
            stage if stage.is_over() => tell(self.status(), cx),
            _ => tell(format!("The game begins. {}", self.status()), cx),
        }
    }
}

/// Tells the pieces of every board, whoever plays there, from other objects.
pub(super) fn pieces(world: &World) -> impl Fn(&Object) -> bool {
    let boards = world.objects().filter(|it| is_board(it)).filter_map(Object::reported_position);
    let boards: Vec<_> = boards.collect();
    move |object| {
        let stands_on = |board| ground::square_under(object, board, world).is_some();
        boards.iter().any(stands_on)
    }
}

/// In the log too, since the window may be closed.
fn tell(news: String, cx: &mut Context) {
    cx.out.log(ChatKind::System, format!("[Chess] {news}"));
    cx.out.toast(news);
}

fn side_of(team: i32) -> Option<ChessSide> {
    [ChessSide::White, ChessSide::Black].get(usize::try_from(team).ok()?).copied()
}

fn is_board(object: &Object) -> bool {
    object.info.item_type.contains(ItemType::GAME_BOARD) && object.reported_position().is_some()
}

fn nearest_board(cx: &Context) -> Option<Guid> {
    let boards = cx.world.objects().filter(|it| is_board(it));
    let placed = boards.filter_map(|it| Some((cx.world.distance(it.guid)?, it.guid)));
    placed.filter(|it| it.0 < STRAYING).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}
