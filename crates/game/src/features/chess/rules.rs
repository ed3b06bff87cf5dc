//! The rules of chess. ACE lets a king be left in check, and never notices a checkmate between two
//! players, so the client has to know them. A pawn always becomes a queen.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

const STRAIGHT: [(i8, i8); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const DIAGONAL: [(i8, i8); 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];
const LEAPS: [(i8, i8); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChessSide {
    White,
    Black,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChessPiece {
    King,
    Queen,
    Rook,
    Bishop,
    Knight,
    Pawn,
}

/// A square of a chess board, written as "e4".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(into = "String", try_from = "String")]
#[ts(type = "string")]
pub struct Square(u8);

#[derive(Clone, Copy)]
pub(super) struct Board {
    pieces: [Option<(ChessSide, ChessPiece)>; 64],
    pub(super) turn: ChessSide,
    /// A bit for each square that a move has left or reached, which ends castling with it.
    touched: u64,
    /// The square that a pawn has just stepped over.
    passed: Option<Square>,
}

impl ChessSide {
    pub(super) fn other(self) -> Self {
        if self == Self::White { Self::Black } else { Self::White }
    }

    fn forward(self) -> i8 {
        if self == Self::White { 1 } else { -1 }
    }

    fn home_rank(self) -> i8 {
        if self == Self::White { 0 } else { 7 }
    }
}

impl Square {
    /// From a1 along each rank to h8.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..64).map(Self)
    }

    /// The file and the rank count from 0.
    pub fn at([file, rank]: [i32; 2]) -> Option<Self> {
        ((0..8).contains(&file) && (0..8).contains(&rank)).then(|| Self((rank * 8 + file) as u8))
    }

    pub fn parse(name: &str) -> Option<Self> {
        let &[file, rank] = name.as_bytes() else { return None };
        Self::at([i32::from(file.to_ascii_lowercase()) - 'a' as i32, i32::from(rank) - '1' as i32])
    }

    /// The file and the rank.
    pub fn place(self) -> [i32; 2] {
        [self.file().into(), self.rank().into()]
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    fn file(self) -> i8 {
        (self.0 % 8) as i8
    }

    fn rank(self) -> i8 {
        (self.0 / 8) as i8
    }

    fn step(self, (east, north): (i8, i8)) -> Option<Self> {
        Self::at([self.file() + east, self.rank() + north].map(i32::from))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.0 % 8), self.rank() + 1)
    }
}

impl From<Square> for String {
    fn from(square: Square) -> Self {
        square.to_string()
    }
}

impl TryFrom<String> for Square {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::parse(&name).ok_or("a square is from a1 to h8")
    }
}

impl Default for Board {
    fn default() -> Self {
        use ChessPiece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let officers = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
        let pieces = std::array::from_fn(|index| match index / 8 {
            0 => Some((ChessSide::White, officers[index % 8])),
            1 => Some((ChessSide::White, Pawn)),
            6 => Some((ChessSide::Black, Pawn)),
            7 => Some((ChessSide::Black, officers[index % 8])),
            _ => None,
        });
        Self { pieces, turn: ChessSide::White, touched: 0, passed: None }
    }
}

impl Board {
    pub(super) fn on(&self, square: Square) -> Option<(ChessSide, ChessPiece)> {
        self.pieces[square.index()]
    }

    pub(super) fn side_on(&self, square: Square) -> Option<ChessSide> {
        self.on(square).map(|(side, _)| side)
    }

    /// Where the piece on `from` may go. It has nowhere unless it is its side's turn.
    pub(super) fn moves(&self, from: Square) -> Vec<Square> {
        let mut squares = self.reach(from);
        squares.retain(|&to| self.after(from, to).checked_king(self.turn).is_none());
        squares
    }

    pub(super) fn has_move(&self) -> bool {
        Square::all().any(|from| !self.moves(from).is_empty())
    }

    /// The square of that side's king, if it is in check.
    pub(super) fn checked_king(&self, side: ChessSide) -> Option<Square> {
        let king = Square::all().find(|&it| self.on(it) == Some((side, ChessPiece::King)))?;
        self.is_attacked(king, side.other()).then_some(king)
    }

    /// It makes any move, since the server may have allowed one that the rules do not.
    pub(super) fn after(&self, from: Square, to: Square) -> Self {
        let mut next = Self {
            pieces: self.pieces,
            turn: self.turn.other(),
            touched: self.touched | 1 << from.0 | 1 << to.0,
            passed: None,
        };
        let Some((side, mut piece)) = next.take(Some(from)) else { return next };
        let (east, north) = (to.file() - from.file(), to.rank() - from.rank());
        match piece {
            ChessPiece::Pawn if to.rank() == side.other().home_rank() => piece = ChessPiece::Queen,
            ChessPiece::Pawn if north.abs() == 2 => next.passed = from.step((0, north / 2)),
            ChessPiece::Pawn if self.passed == Some(to) => _ = next.take(from.step((east, 0))),
            ChessPiece::King if east.abs() == 2 => {
                let rook = next.take(from.step((if east > 0 { 3 } else { -4 }, 0)));
                next.pieces[from.index().midpoint(to.index())] = rook;
            }
            _ => {}
        }
        next.pieces[to.index()] = Some((side, piece));
        next
    }

    /// The same as [`Self::moves`], with no thought for the king.
    pub(super) fn reach(&self, from: Square) -> Vec<Square> {
        let Some((side, piece)) = self.on(from).filter(|it| it.0 == self.turn) else {
            return Vec::new();
        };
        let mut squares = self.attacks(from);
        squares.retain(|&to| match self.side_on(to) {
            Some(owner) => owner != side,
            None => piece != ChessPiece::Pawn || self.passed == Some(to),
        });
        if piece == ChessPiece::Pawn {
            let is_unmoved = from.rank() == side.home_rank() + side.forward();
            let ahead =
                (1..=1 + i8::from(is_unmoved)).map(|it| from.step((0, it * side.forward())));
            squares.extend(ahead.map_while(|to| to.filter(|&to| self.on(to).is_none())));
        } else if piece == ChessPiece::King {
            squares.extend([3, -4].into_iter().filter_map(|rook| self.castle(from, rook)));
        }
        squares
    }

    /// Where the king goes to castle with the rook that is `files` to the east, if it may.
    fn castle(&self, king: Square, files: i8) -> Option<Square> {
        let along = |steps: i8| king.step((steps * files.signum(), 0));
        let is_unmoved = |square: Square| self.touched >> square.0 & 1 == 0;
        let is_empty = |square| self.on(square).is_none();
        let is_safe = |square| !self.is_attacked(square, self.turn.other());
        let may = is_unmoved(king)
            && is_unmoved(along(files.abs())?)
            && (1..files.abs()).filter_map(along).all(is_empty)
            && (0..2).filter_map(along).all(is_safe);
        along(2).filter(|_| may)
    }

    fn is_attacked(&self, square: Square, by: ChessSide) -> bool {
        Square::all().any(|it| self.side_on(it) == Some(by) && self.attacks(it).contains(&square))
    }

    /// The squares on which the piece on `from` could take something.
    fn attacks(&self, from: Square) -> Vec<Square> {
        let Some((side, piece)) = self.on(from) else { return Vec::new() };
        let pawns = [(-1, side.forward()), (1, side.forward())];
        let (ways, range): (&[&[(i8, i8)]], _) = match piece {
            ChessPiece::King => (&[&STRAIGHT, &DIAGONAL], 1),
            ChessPiece::Queen => (&[&STRAIGHT, &DIAGONAL], 7),
            ChessPiece::Rook => (&[&STRAIGHT], 7),
            ChessPiece::Bishop => (&[&DIAGONAL], 7),
            ChessPiece::Knight => (&[&LEAPS], 1),
            ChessPiece::Pawn => (&[&pawns], 1),
        };
        let mut squares = Vec::new();
        for &(east, north) in ways.iter().copied().flatten() {
            for to in (1..=range).map_while(|steps| from.step((east * steps, north * steps))) {
                squares.push(to);
                if self.on(to).is_some() {
                    break;
                }
            }
        }
        squares
    }

    fn take(&mut self, square: Option<Square>) -> Option<(ChessSide, ChessPiece)> {
        self.pieces[square?.index()].take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With white to move. `ranks` is the first field of Forsyth-Edwards notation.
    fn board(ranks: &str, touched: u64) -> Board {
        use ChessPiece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let piece = |letter: char| {
            let side = if letter.is_uppercase() { ChessSide::White } else { ChessSide::Black };
            let kind = "kqrbnp".find(letter.to_ascii_lowercase()).unwrap();
            (side, [King, Queen, Rook, Bishop, Knight, Pawn][kind])
        };
        let squares = ranks.rsplit('/').flat_map(str::chars).flat_map(|it| match it.to_digit(10) {
            Some(count) => vec![None; count as usize],
            None => vec![Some(piece(it))],
        });
        let pieces = squares.collect::<Vec<_>>().try_into().unwrap();
        Board { pieces, touched, ..Board::default() }
    }

    fn perft(board: &Board, depth: u32) -> usize {
        let after =
            |from, to| if depth == 1 { 1 } else { perft(&board.after(from, to), depth - 1) };
        Square::all()
            .flat_map(|from| board.moves(from).into_iter().map(move |to| after(from, to)))
            .sum()
    }

    /// The counts are the well-known ones, at depths that reach no promotion.
    #[test]
    fn the_moves_from_three_standard_positions_are_as_many_as_they_should_be() {
        assert_eq!(perft(&Board::default(), 3), 8_902);
        let kiwipete = board("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R", 0);
        assert_eq!(perft(&kiwipete, 3), 97_862);
        assert_eq!(perft(&board("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8", u64::MAX), 4), 43_238);
    }

    #[test]
    fn a_pawn_on_the_last_rank_becomes_a_queen() {
        let [from, to] = ["a7", "a8"].map(|name| Square::parse(name).unwrap());
        let next = board("7k/P7/8/8/8/8/8/7K", u64::MAX).after(from, to);
        assert_eq!(next.on(to), Some((ChessSide::White, ChessPiece::Queen)));
        assert_eq!(next.checked_king(ChessSide::Black), Square::parse("h8"));
    }
}
