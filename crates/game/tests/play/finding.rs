//! Finding the way: the radar, coordinates, names over heads and the map.

use glam::{Vec2, vec2};
use portalspace_base::Guid;
use portalspace_dat::Library;
use portalspace_game::*;
use portalspace_protocol::message::*;

use crate::{
    peer::pack,
    script::{described, ground},
    stage::{REFERENCE, Stage},
};

const TOWN: &str = "d1_use_far";
/// The south-west corner of the pack's middle landblock.
const CORNER: Vec2 = vec2(169.0 * 192.0, 180.0 * 192.0);

fn blip(stage: &Stage, guid: Guid) -> Option<Blip> {
    stage.session().radar().blips().into_iter().find(|blip| blip.guid == guid)
}

/// A copy of the recording's greeter, `offset` metres from the player.
fn place(
    stage: &mut Stage,
    guid: u32,
    offset: Vec2,
    change: impl Fn(&mut ObjectDescription),
) -> Guid {
    let (mut object, at) = (described(TOWN, "Greeter"), stage.place().truncate() + offset);
    (object.guid, object.physics.position) = (Guid(guid), Some(ground(at.x, at.y)));
    object.info.radar_behavior = Some(RadarBehavior::ALWAYS);
    change(&mut object);
    stage.create(object);
    Guid(guid)
}

#[test]
fn the_radar_turns_with_the_player_and_a_click_takes_the_nearest_blip() {
    let mut stage = Stage::entered(TOWN);
    let east = place(&mut stage, 0x8000_1000, vec2(30.0, 0.0), |_| {});
    let beyond = place(&mut stage, 0x8000_1001, vec2(76.0, 0.0), |_| {});
    for (heading, expected) in [(0.0, vec2(0.4, 0.0)), (90.0, vec2(0.0, 0.4))] {
        stage.face(heading);
        assert!(blip(&stage, east).unwrap().at.abs_diff_eq(expected, 0.01));
        assert_eq!(stage.session().radar().blip_near(expected + 0.02), Some(east));
    }
    assert_eq!(stage.session().radar().blip_near(vec2(0.7, -0.7)), None);
    assert_eq!((blip(&stage, beyond), blip(&stage, stage.player())), (None, None));
}

#[test]
fn what_shows_and_in_which_colour_follows_the_description() {
    use BlipColour::*;
    let mut stage = Stage::entered(TOWN);
    let (none, player) = (ObjectFlags::empty(), ObjectFlags::PLAYER | ObjectFlags::ATTACKABLE);
    for (guid, (behaviour, colour, flags, expected)) in (0x8000_1000..).zip([
        (None, Some(8), none, None),
        (Some(1), Some(8), none, None),
        (Some(4), Some(8), ObjectFlags::UI_HIDDEN, None),
        (Some(2), None, ObjectFlags::ATTACKABLE, Some(Gold)),
        (Some(3), Some(1), ObjectFlags::ATTACKABLE, Some(Blue)),
        (Some(4), None, ObjectFlags::VENDOR, Some(Yellow)),
        (Some(4), None, ObjectFlags::PORTAL, Some(Purple)),
        (Some(4), Some(200), ObjectFlags::PORTAL, Some(White)),
        (Some(4), Some(16), none, Some(BrightGreen)),
        (Some(4), None, player, Some(White)),
        (Some(4), None, player | ObjectFlags::PLAYER_KILLER, Some(Red)),
        (Some(4), None, player | ObjectFlags::PK_LITE, Some(Pink)),
        (Some(4), None, player | ObjectFlags::ADMIN, Some(Cyan)),
    ]) {
        let guid = place(&mut stage, guid, vec2(5.0, 5.0), |ObjectDescription { info, .. }| {
            (info.radar_behavior, info.radar_color) = (behaviour.map(RadarBehavior), colour);
            info.flags = flags;
        });
        assert_eq!(blip(&stage, guid).map(|blip| blip.colour), expected, "{behaviour:?} {flags:?}");
    }
}

#[test]
fn a_blip_follows_the_servers_updates() {
    let mut stage = Stage::entered(TOWN);
    let other =
        place(&mut stage, 0x5000_1000, vec2(5.0, 5.0), |it| it.info.flags = ObjectFlags::PLAYER);
    let player = stage.player();
    let mut set = |object, property| {
        let update = PropertyUpdate { object: Some(object), property, sequence: 1 };
        stage.say(ServerMessage::UpdateProperty(update));
        blip(&stage, other).map(|blip| (blip.colour, blip.shape))
    };
    let (red, killer) = (BlipColour::Red, Property::Int(IntProperty::PLAYER_KILLER_STATUS, 4));
    set(other, Property::Int(IntProperty::RADAR_COLOR, 0));
    assert_eq!(set(other, killer.clone()), Some((red, BlipShape::Plain)));
    assert_eq!(set(player, killer), Some((red, BlipShape::Threat)));
    assert_eq!(set(other, Property::Int(IntProperty::RADAR_BEHAVIOR, 1)), None);
}

#[test]
fn near_creatures_are_named_and_a_far_one_only_when_selected() {
    let mut stage = Stage::entered(TOWN);
    stage.face(180.0);
    let [near, far, behind] = [(0, -6.0), (1, -30.0), (2, 9.0)]
        .map(|(index, north)| place(&mut stage, 0x8000_1000 + index, vec2(1.0, north), |_| {}));
    let named = |stage: &Stage| {
        [near, far, behind]
            .map(|guid| stage.session().name_tags().any(|tag| tag.object.guid() == guid))
    };
    stage.run(0.5);
    assert_eq!(named(&stage), [true, false, false]);
    stage.command(Command::Select(Some(far)));
    assert_eq!(named(&stage), [true, true, false]);
    assert_eq!(stage.session().name_tags().next().unwrap().object.guid(), far);
}

#[test]
fn the_start_has_coordinates_and_landmarks() {
    let stage = Stage::playing(REFERENCE);
    assert_eq!(stage.session().radar().coordinates().unwrap().to_string(), "42.3N, 33.6E");
    let colours: Vec<_> = stage.session().radar().landmarks().map(|(_, colour)| colour).collect();
    assert!(colours.contains(&BlipColour::Blue) && colours.contains(&BlipColour::Purple));
}

fn colour_at(level: u8, place: Vec2, library: &Library) -> [u8; 4] {
    let tile = Tile::around(level, CORNER + place, 0.0)[0];
    let pixel = ((CORNER + place - tile.corner()) / tile.span() * Tile::SIDE as f32).as_uvec2();
    let index = (Tile::SIDE - 1 - pixel.y as usize) * Tile::SIDE + pixel.x as usize;
    tile.paint(library).unwrap().as_chunks().0[index]
}

#[test]
fn the_map_shows_the_house_on_the_land_and_nothing_beyond_it() {
    let library = Library::new(pack());
    let [roof, yard, void] = [vec2(85.0, 80.0), vec2(60.0, 80.0), vec2(7000.0, 0.0)]
        .map(|at| colour_at(0, at, &library));
    assert!(roof[0] > roof[1] + 40 && yard[0] < yard[1] + 40, "{roof:?} {yard:?}");
    assert_eq!([roof[3], yard[3], void[3]], [255, 255, 0]);
    assert_eq!(colour_at(5, vec2(96.0, 96.0), &library)[3], 255);
}

#[test]
fn the_whole_world_is_mapped_from_a_sixteenth_of_it_a_little_at_a_time() {
    let (library, files, mut read) = (Library::fed(), pack(), 0);
    let tiles = Tile::around(Tile::TOP_LEVEL, Vec2::splat(Tile::WORLD / 2.0), Tile::WORLD);
    assert_eq!(tiles.len(), 16);
    for tile in tiles {
        while tile.paint(&library).is_none() {
            let wanted = library.take_wanted();
            assert!((1..=48).contains(&wanted.len()));
            read += wanted.len();
            wanted.into_iter().for_each(|key| library.supply(key, files.answer(key)));
        }
    }
    // And the region.
    assert_eq!(read, 64 * 64 + 1);
}
