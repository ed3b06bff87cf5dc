//! The window manager's rules.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{Vec2, vec2};
use portalspace_page::layout::{Layout, Rect, Screen, Shape};

const TOOLBAR: usize = 0;
const CHAT: usize = 1;
const PACK: usize = 3;
const SHOP: usize = 4;
const EXAMINE: usize = 5;

fn shapes() -> [Shape; 7] {
    let fixture =
        |id, size, anchor| Shape { id, size, least: None, anchor, fixture: true, weight: 1.0 };
    let least = Some(vec2(15.0, 10.0));
    let window = |id, size| Shape { least, fixture: false, ..fixture(id, size, vec2(1.0, 0.5)) };
    [
        fixture("toolbar", vec2(24.0, 3.0), Vec2::ONE),
        Shape { least, ..fixture("chat", vec2(26.0, 14.0), Vec2::Y) },
        fixture("quick-bar", vec2(23.0, 3.0), vec2(0.5, 1.0)),
        window("pack", vec2(36.0, 25.0)),
        window("shop", vec2(22.0, 26.0)),
        window("examine", vec2(19.0, 24.0)),
        window("keys", vec2(60.0, 40.0)),
    ]
}

fn playing_at(width: f32, height: f32) -> Layout {
    let mut layout = Layout::new(Screen::new(vec2(width, height), 1.0), shapes());
    for fixture in 0..PACK {
        layout.open(fixture);
    }
    layout
}

fn rects(layout: &Layout) -> Vec<Rect> {
    (0..shapes().len()).map(|index| layout.rect(index)).collect()
}

fn overlaps(layout: &Layout) -> f32 {
    let open = || layout.stack().iter().copied();
    let pairs = open().flat_map(|a| open().filter(move |&b| a < b).map(move |b| (a, b)));
    pairs.map(|(a, b)| layout.rect(a).overlap(layout.rect(b))).sum()
}

#[test]
fn whatever_is_done_no_window_leaves_the_screen_or_moves_unasked() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let mut layout = playing_at(1280.0, 720.0);
        for _ in 0..100 {
            let (index, before) = (random.usize(..shapes().len()), rects(&layout));
            let (was_open, snap) = (layout.stack().contains(&index), random.bool());
            let point = vec2(random.f32(), random.f32()) * 3000.0 - 500.0;
            let mut may_change = vec![index];
            match random.u8(..7) {
                0 | 1 => {
                    layout.open(index);
                    may_change.retain(|_| !was_open);
                }
                2 => {
                    layout.close(index);
                    layout.raise(random.usize(..shapes().len()));
                    may_change.clear();
                }
                3 | 4 => {
                    layout.move_to(index, point, snap);
                    assert_eq!(layout.rect(index).size, before[index].size, "seed {seed}");
                }
                5 => {
                    layout.resize_to(index, point, snap);
                    assert_eq!(layout.rect(index).at, before[index].at, "seed {seed}");
                }
                _ => {
                    let size = vec2(random.u16(800..3840).into(), random.u16(500..2160).into());
                    layout.set_screen(Screen::new(size, 0.75 + 0.75 * random.f32()));
                    may_change = (0..shapes().len()).collect();
                }
            }
            for (index, rect) in rects(&layout).into_iter().enumerate() {
                let on_screen = rect.at.cmpge(Vec2::ZERO) & rect.end().cmple(layout.screen().size);
                assert!(on_screen.all(), "seed {seed}: {rect:?} on {:?}", layout.screen());
                assert!(rect == before[index] || may_change.contains(&index), "seed {seed}");
            }
        }
    }
}

#[test]
fn windows_open_in_free_space_also_beside_one_that_was_moved() {
    let mut layout = playing_at(1280.0, 720.0);
    layout.open(PACK);
    layout.move_to(PACK, layout.rect(PACK).at - 10.0, false);
    layout.open(SHOP);
    layout.open(EXAMINE);
    assert_eq!(overlaps(&layout), 0.0);
}

#[test]
fn the_fixtures_fit_the_smallest_screen_at_the_largest_size() {
    let mut layout = playing_at(1280.0, 720.0);
    layout.set_screen(Screen::new(vec2(800.0, 500.0), 1.5));
    assert_eq!(overlaps(&layout), 0.0);
}

#[test]
fn a_window_opens_again_where_it_was_if_that_is_free() {
    let mut layout = playing_at(1920.0, 1080.0);
    layout.open(PACK);
    layout.open(SHOP);
    let before = layout.rect(SHOP);
    layout.close(PACK);
    layout.close(SHOP);
    layout.open(SHOP);
    assert_eq!(layout.rect(SHOP), before);
}

#[test]
fn a_window_snaps_to_neighbours_and_to_edges_and_stays_at_an_edge_on_a_larger_screen() {
    let mut layout = playing_at(1280.0, 720.0);
    layout.open(EXAMINE);
    let (chat, size) = (layout.rect(CHAT), layout.rect(EXAMINE).size);
    layout.move_to(EXAMINE, vec2(chat.end().x + 5.0, 300.0), true);
    assert_eq!(layout.rect(EXAMINE).at, vec2(chat.end().x, 300.0));
    layout.move_to(EXAMINE, vec2(1275.0 - size.x, 4.0), true);
    assert_eq!(layout.rect(EXAMINE).at, vec2(1280.0 - size.x, 0.0));
    layout.set_screen(Screen::new(vec2(1920.0, 1080.0), 1.0));
    assert_eq!(layout.rect(EXAMINE).end().x, 1920.0);
}

#[test]
fn saved_choices_give_the_same_layout_and_a_reset_gives_the_first() {
    let mut layout = playing_at(1024.0, 600.0);
    layout.open(PACK);
    let (first, mut reloaded) = (rects(&layout), layout.clone());
    layout.move_to(TOOLBAR, vec2(333.0, 77.0), false);
    layout.resize_to(PACK, layout.rect(PACK).end() - vec2(51.0, 33.0), false);
    let (mut places, mut sizes) = (BTreeMap::new(), BTreeMap::new());
    for (index, shape) in shapes().into_iter().enumerate() {
        let (place, size) = layout.chosen(index);
        places.extend(place.map(|it| (shape.id.to_owned(), it)));
        sizes.extend(size.map(|it| (shape.id.to_owned(), it)));
    }
    reloaded.arrange(&places, &sizes);
    assert_eq!(rects(&reloaded), rects(&layout));
    reloaded.arrange(&BTreeMap::new(), &BTreeMap::new());
    assert_eq!(rects(&reloaded), first);
}

#[test]
fn a_toolbar_that_gains_a_row_covers_no_fixture() {
    let mut layout = playing_at(900.0, 560.0);
    let before = rects(&layout);
    layout.reshape(TOOLBAR, "toolbar", vec2(24.0, 6.0));
    assert!(layout.rect(TOOLBAR).size.y > before[TOOLBAR].size.y);
    assert_eq!(overlaps(&layout), 0.0);
    layout.reshape(TOOLBAR, "toolbar", vec2(24.0, 3.0));
    assert_eq!(rects(&layout), before);
}
