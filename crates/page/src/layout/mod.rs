//! Where each window is. A window's rectangle depends on nothing but the screen and what was done to
//! that window, so none can push another, and what a window holds cannot move it.

mod rect;

use std::collections::BTreeMap;

use glam::{Vec2, vec2};

use self::rect::Obstacle;
pub use self::rect::Rect;

/// The room that the interface needs, in units of the text's size (rem).
const LEAST_ROOM: Vec2 = vec2(54.0, 34.0);
/// The smallest text, in pixels, whatever the room.
const SMALLEST_TEXT: f32 = 9.0;
/// On a phone: the text's usual size in pixels, and the width in rem that the sheets need.
const HANDHELD_TEXT: f32 = 14.0;
const HANDHELD_WIDTH: f32 = 27.5;
/// In rem: between windows that place themselves, and how near an edge must be to snap.
const GAP: f32 = 0.45;
const SNAP: f32 = 0.7;
/// The share of its weight that a fixture has while it is not showing.
const HIDDEN_SHARE: f32 = 0.12;
/// A fixture that weighs less than this shares its home with those that come after it.
const SHARING_WEIGHT: f32 = 0.2;

/// What a window asks of the layout.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Its name in the settings and in the page.
    pub id: &'static str,
    /// In rem, like `least`.
    pub size: Vec2,
    /// How small the player can make it. With none, it cannot be resized.
    pub least: Option<Vec2>,
    /// Where it would like to be: (0, 0) is the top left of the screen, and (1, 1) the bottom right.
    pub anchor: Vec2,
    /// It has a home of its own, as the toolbar has, and does not look for room when it opens.
    pub fixture: bool,
    /// How much it matters that a window which finds no free space leaves this one uncovered.
    pub weight: f32,
}

/// The screen, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    pub size: Vec2,
    /// The size of the text.
    pub rem: f32,
    /// Windows are sheets, and the style sheets place everything in the stead of the [`Layout`].
    pub is_handheld: bool,
}

impl Screen {
    /// `scale` is the player's interface size, which is honoured as far as there is room.
    /// A screen that has no room for windows is laid out as a phone's.
    pub fn new(size: Vec2, scale: f32) -> Self {
        let (size, usual) = (size.floor().max(Vec2::ONE), (10.0 + size.y * 0.0055).min(26.0));
        match (size / LEAST_ROOM).min_element() {
            ..SMALLEST_TEXT => Self::handheld(size, scale),
            most => {
                Self { size, rem: (usual * scale).clamp(SMALLEST_TEXT, most), is_handheld: false }
            }
        }
    }

    /// A phone's or a tablet's. The text ignores the height, which the keyboard changes.
    pub fn handheld(size: Vec2, scale: f32) -> Self {
        let size = size.floor().max(Vec2::ONE);
        let rem = (HANDHELD_TEXT * scale).min(size.x / HANDHELD_WIDTH).max(HANDHELD_TEXT);
        Self { size, rem, is_handheld: true }
    }
}

/// Windows are named by their place in the list that it was made from.
#[derive(Clone, Debug)]
pub struct Layout {
    screen: Screen,
    windows: Vec<Window>,
    /// Those that are open, from the back to the front.
    stack: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Window {
    shape: Shape,
    /// Where it is unless the player has moved it, in the terms of [`Shape::anchor`].
    home: Vec2,
    /// What the player has chosen, as the settings hold it.
    place: Option<Vec2>,
    size: Option<Vec2>,
}

impl Layout {
    /// Fixtures find their homes in the order of `shapes`.
    pub fn new(screen: Screen, shapes: impl IntoIterator<Item = Shape>) -> Self {
        let window = |shape: Shape| Window { shape, home: shape.anchor, place: None, size: None };
        let windows = shapes.into_iter().map(window).collect();
        let mut layout = Self { screen, windows, stack: Vec::new() };
        layout.set_screen(screen);
        layout
    }

    pub fn screen(&self) -> Screen {
        self.screen
    }

    pub fn rect(&self, index: usize) -> Rect {
        let Window { shape, home, place, size } = self.windows[index];
        // Until the player sizes it, it leaves half of a narrow screen to another window.
        let usual = shape.size.with_x(shape.size.x.min(self.screen.size.x / self.screen.rem / 2.0));
        let size = shape.least.map_or(shape.size, |least| size.unwrap_or(usual).max(least));
        let at_home = self.anchored(size, home);
        let at = place.map_or(at_home.at, |share| share * self.screen.size);
        Rect { at, ..at_home }.within(self.screen.size)
    }

    /// The open windows, from the back to the front.
    pub fn stack(&self) -> &[usize] {
        &self.stack
    }

    /// The window in front of all others, fixtures aside.
    pub fn front(&self) -> Option<usize> {
        self.stack.iter().copied().rfind(|&index| !self.windows[index].shape.fixture)
    }

    /// The place and the size that the player has given a window, as the settings hold them.
    pub fn chosen(&self, index: usize) -> (Option<Vec2>, Option<Vec2>) {
        (self.windows[index].place, self.windows[index].size)
    }

    pub fn set_screen(&mut self, screen: Screen) {
        self.screen = screen;
        // Homes ignore where the player has put anything, so that moving one fixture moves no other.
        let mut taken = Vec::new();
        for index in 0..self.windows.len() {
            let Shape { size, anchor, fixture, weight, .. } = self.windows[index].shape;
            if fixture {
                let rect = self.find_home(index, self.anchored(size, anchor), &taken);
                taken.extend((weight >= SHARING_WEIGHT).then_some(Obstacle { rect, weight: 1.0 }));
            }
        }
    }

    pub fn shape(&self, index: usize) -> Shape {
        self.windows[index].shape
    }

    /// Gives a window another size, and another name under which [`Self::arrange`] finds its place.
    /// The fixtures after one that has grown find new homes.
    pub fn reshape(&mut self, index: usize, id: &'static str, size: Vec2) {
        let shape = &mut self.windows[index].shape;
        (shape.id, shape.size) = (id, size);
        if shape.fixture {
            self.set_screen(self.screen);
        }
    }

    /// Takes the player's choices from the settings. An open window that loses its place finds another.
    pub fn arrange(&mut self, places: &BTreeMap<String, Vec2>, sizes: &BTreeMap<String, Vec2>) {
        let mut displaced = Vec::new();
        for (index, window) in self.windows.iter_mut().enumerate() {
            let place = places.get(window.shape.id).copied();
            if place.is_none() && window.place.is_some() {
                displaced.push(index);
            }
            (window.place, window.size) = (place, sizes.get(window.shape.id).copied());
        }
        displaced.retain(|index| self.stack.contains(index));
        self.stack.retain(|index| !displaced.contains(index));
        for index in displaced {
            self.open(index);
        }
    }

    /// A window opens where the player put it, or else in free space near where it last was.
    pub fn open(&mut self, index: usize) {
        if self.stack.contains(&index) {
            return;
        }
        if !self.windows[index].shape.fixture && self.windows[index].place.is_none() {
            self.find_home(index, self.rect(index), &self.obstacles());
        }
        // A fixture that appears in a fight must not come between the pointer and a window.
        let depth = if self.windows[index].shape.fixture { 0 } else { self.stack.len() };
        self.stack.insert(depth, index);
    }

    pub fn close(&mut self, index: usize) {
        self.stack.retain(|&open| open != index);
    }

    pub fn raise(&mut self, index: usize) {
        if self.stack.contains(&index) {
            self.close(index);
            self.stack.push(index);
        }
    }

    /// Moves a window's top left corner to `at`.
    pub fn move_to(&mut self, index: usize, at: Vec2, snap: bool) {
        let mut rect = Rect { at, ..self.rect(index) }.within(self.screen.size);
        if snap {
            rect.at += self.snap(index, rect, &[rect.at, rect.end()]);
        }
        self.pin(index, rect);
    }

    /// Moves a window's bottom right corner to `end`, if it can be resized.
    pub fn resize_to(&mut self, index: usize, mut end: Vec2, snap: bool) {
        let Some(least) = self.windows[index].shape.least else { return };
        let (at, Screen { size: screen, rem, .. }) = (self.rect(index).at, self.screen);
        if snap {
            end += self.snap(index, Rect { at, size: end - at }, &[end]);
        }
        let size = (end - at).max(least * rem).round().min(screen - at);
        self.windows[index].size = Some(size / rem);
        self.pin(index, Rect { at, size });
    }

    /// A window at the right or bottom edge gets a share of 1, so it is there on every screen.
    fn pin(&mut self, index: usize, rect: Rect) {
        let (screen, rect) = (self.screen.size, rect.within(self.screen.size));
        let docked = rect.end().cmpge(screen) & rect.at.cmpgt(Vec2::ZERO);
        self.windows[index].place = Some(Vec2::select(docked, Vec2::ONE, rect.at / screen));
    }

    fn snap(&self, index: usize, rect: Rect, corners: &[Vec2]) -> Vec2 {
        let others = self.stack.iter().filter(|&&other| other != index);
        let others: Vec<_> = others.map(|&other| self.rect(other)).collect();
        rect.snap(corners, self.screen.size, SNAP * self.screen.rem, &others)
    }

    /// `size` is in rem.
    fn anchored(&self, size: Vec2, anchor: Vec2) -> Rect {
        let size = (size * self.screen.rem).round().min(self.screen.size);
        Rect { at: (self.screen.size - size) * anchor, size }
    }

    fn find_home(&mut self, index: usize, wanted: Rect, obstacles: &[Obstacle]) -> Rect {
        let Screen { size: screen, rem, .. } = self.screen;
        let rect = wanted.in_free_space(screen, (GAP * rem).round(), obstacles);
        self.windows[index].home = rect.at / (screen - rect.size).max(Vec2::ONE);
        rect
    }

    fn obstacles(&self) -> Vec<Obstacle> {
        let windows = self.windows.iter().enumerate().filter_map(|(index, window)| {
            let hidden = window.shape.fixture.then_some(HIDDEN_SHARE);
            let share = if self.stack.contains(&index) { 1.0 } else { hidden? };
            Some(Obstacle { rect: self.rect(index), weight: window.shape.weight * share })
        });
        windows.collect()
    }
}
