//! Holds the real-size set against what others have published about the game's last files. The
//! figures are from the documents and tests of Lifestone, Dereth and webac.

use std::collections::{BTreeMap, BTreeSet};

use portalspace_base::{CellId, Landblock, RecordId};
use portalspace_dat::*;
use portalspace_sandbox::{Sandbox, WorldFile};

const TOWN: Landblock = Landblock(0x4040);
const DUNGEON: Landblock = Landblock(0x00D1);
const ACADEMY: Landblock = Landblock(0x8603);
const FILLER_PART: RecordId = RecordId(0x0100_01EC);

/// One test, because the set takes seconds to write.
#[test]
fn the_real_size_set_has_the_published_shape() {
    let folder = tempfile::tempdir().unwrap();
    portalspace_worldgen::write_town(folder.path()).unwrap();
    let set = Set(Library::new(open_folder(folder.path()).unwrap().files));
    set.counts();
    set.images();
    set.bodies();
    set.region();
    set.town();
    set.mazes();
    let world =
        WorldFile::parse(&std::fs::read_to_string(folder.path().join("world.toml")).unwrap());
    assert_eq!(Sandbox::new(set.0.into(), world.unwrap()).err(), None);
}

struct Set(Library);

#[track_caller]
fn assert_near(what: &str, found: usize, published: usize) {
    assert!(found.abs_diff(published) <= published / 10, "{what}: {found} for {published}");
}

fn entries(file: &Container) -> Vec<Entry> {
    file.entries().map(Result::unwrap).collect()
}

fn tally<T: Ord>(all: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    all.into_iter().for_each(|it| *counts.entry(it).or_default() += 1);
    counts
}

impl Set {
    fn files(&self) -> &Files {
        self.0.files().unwrap()
    }

    #[track_caller]
    fn get<T: Record>(&self, id: T::Id) -> std::sync::Arc<T> {
        self.0.get(id).unwrap()
    }

    fn counts(&self) {
        let portal = entries(&self.files().portal);
        let counts = tally(portal.iter().map(|entry| entry.id.type_byte()));
        let types = [
            1, 2, 3, 4, 5, 6, 8, 9, 0x0A, 0x0D, 0x0F, 0x10, 0x11, 0x12, 0x20, 0x30, 0x32, 0x33,
            0x34,
        ];
        assert_eq!(
            types.map(|kind| counts[&kind]),
            [
                15_318, 5935, 2066, 4521, 7221, 20_684, 6152, 436, 786, 772, 2681, 1917, 4131, 179,
                190, 71, 2051, 4248, 164
            ]
        );
        assert_eq!(portal.len(), 79_694);
        for (kind, megabytes) in [(6, 606), (1, 81), (3, 56), (0x0A, 52), (4, 37)] {
            let sizes =
                portal.iter().filter(|it| it.id.type_byte() == kind).map(|it| it.size as usize);
            assert_near(
                &format!("megabytes of type {kind}"),
                sizes.sum::<usize>() / 1_000_000,
                megabytes,
            );
        }
        let cell = tally(
            self.files().cell.entries().map(|it| it.unwrap().id.0 as u16).map(|it| it.max(0xFFFD)),
        );
        // Rooms, and the record of iterations; then objects; then terrain.
        assert_eq!(cell.into_values().collect::<Vec<_>>(), [734_976 + 1, 5346, 65_025]);
    }

    fn images(&self) {
        use PixelFormat as F;
        let of = |file: &Container| -> Vec<[u32; 3]> {
            let images = entries(file).into_iter().filter(|entry| entry.id.type_byte() == 6);
            // The first of each format is decoded too.
            let mut known = BTreeMap::new();
            let read = |entry: Entry| {
                let image = Texture::decode(entry.id, &file.read_entry(&entry).unwrap()).unwrap();
                let kind = [image.format.0, image.width, image.height];
                known
                    .entry(image.format.0)
                    .or_insert_with(|| image.to_rgba(Some(&Palette::default()), false).unwrap());
                kind
            };
            images.map(read).collect()
        };
        let (portal, high_res) =
            (of(&self.files().portal), of(self.files().high_res.as_ref().unwrap()));
        let formats = |images: &[[u32; 3]]| tally(images.iter().map(|image| image[0]));
        let published =
            |counts: &[(F, usize)]| counts.iter().map(|(it, count)| (it.0, *count)).collect();
        assert_eq!(
            formats(&portal),
            published(&[
                (F::A8R8G8B8, 12_984),
                (F::INDEX16, 4182),
                (F::DXT1, 1971),
                (F::R8G8B8, 1190),
                (F::DXT5, 127),
                (F::A8, 86),
                (F::JPEG, 79),
                (F::LAND_RGB, 33),
                (F::LAND_ALPHA, 16),
                (F::INDEX8, 6),
                (F::DXT3, 5),
                (F::R5G6B5, 3),
                (F::A4R4G4B4, 2),
            ])
        );
        assert_eq!(
            formats(&high_res),
            published(&[
                (F::INDEX16, 1283),
                (F::DXT1, 986),
                (F::R8G8B8, 13),
                (F::LAND_ALPHA, 8),
                (F::A8R8G8B8, 3),
                (F::DXT5, 1)
            ])
        );
        assert_near("icons", portal.iter().filter(|it| it[1..] == [32, 32]).count(), 12_852);
        assert_near(
            "odd sizes",
            portal.iter().filter(|it| !(it[1] * it[2]).is_power_of_two()).count(),
            785,
        );
    }

    fn bodies(&self) {
        let human = self.get::<Setup>(RecordId(0x0200_0001));
        assert_eq!(human.parts[17..], [FILLER_PART; 17]);
        assert_eq!(human.placements.iter().map(|it| it.0).collect::<Vec<_>>(), [0]);
        assert_eq!(self.edges(FILLER_PART), [(1, 0.0)]);
        assert_eq!(
            self.get::<Surface>(self.get::<Mesh>(FILLER_PART).surfaces[0]).translucency,
            1.0
        );

        let table = self.get::<MotionTable>(human.default_motion_table);
        let motions = table.cycles.values().chain(table.links.values().flat_map(Table::values));
        let ids: BTreeSet<_> =
            motions.flat_map(|it| &it.clips).map(|clip| clip.animation).collect();
        assert_eq!(ids.len(), 321);
        assert!(ids.iter().all(|&id| self.get::<Animation>(id).poses[0].parts.len() == 34));
        let size = |&id| self.files().portal.find(id).unwrap().unwrap().size as usize;
        assert_near("bytes of animation", ids.iter().map(size).sum(), 12_900_000);
    }

    /// The mode and far edge of each level but the last, which must be empty.
    fn edges(&self, id: RecordId) -> Vec<(u32, f32)> {
        let mesh = self.get::<Mesh>(id);
        let table = self.get::<DetailLevels>(mesh.detail_levels.unwrap());
        let (last, levels) = table.levels.split_last().unwrap();
        assert_eq!((levels[0].mesh, last.mesh), (id, RecordId::NONE));
        assert!(levels.iter().all(|level| self.get::<Mesh>(level.mesh).surfaces == mesh.surfaces));
        levels.iter().map(|level| (level.mode, level.max_distance)).collect()
    }

    fn region(&self) {
        let region = self.get::<Region>(());
        let grounds: BTreeSet<_> = region.ground.textures.values().map(|it| it.texture).collect();
        assert_eq!(grounds.len(), 32 + 1);
        for ground in grounds {
            let image = self.get::<Texture>(self.get::<SurfaceTexture>(ground).levels[0]);
            assert_eq!(
                (image.width, image.height, image.format),
                (512, 512, PixelFormat::A8R8G8B8)
            );
        }
        let days = &region.sky.as_ref().unwrap().days;
        let rainy = days.iter().filter(|day| day.objects.iter().any(|it| it.flags == 5));
        assert_eq!((days.len(), rainy.count()), (20, 8));
        assert!(
            days.iter()
                .all(|day| [7, 17, 19].contains(&day.objects.len()) && day.moments.len() == 11)
        );
    }

    fn town(&self) {
        let info = self.get::<LandblockInfo>(TOWN);
        assert_eq!((info.objects.len(), info.buildings.len()), (114, 12));
        assert_eq!((info.room_count, self.rooms(TOWN).len()), (123, 138));

        let house = self.get::<Mesh>(info.buildings[0].model);
        assert_eq!(self.edges(info.buildings[0].model), [(1, 48.0), (1, 64.0), (1, 390.0)]);
        let polygons = &house.drawing.as_ref().unwrap().polygons;
        let surface =
            |it: &Polygon| self.get::<Surface>(house.surfaces[usize::from(it.front_surface)]);
        assert!(
            polygons.iter().any(|it| surface(it).translucency == 1.0),
            "the doorway is not clear"
        );
        assert_eq!(
            self.edges(self.get::<Setup>(info.objects[0].model).parts[0]),
            [(1, 12.0), (5, 45.0)]
        );

        let (mut scenery, mut statics, mut buildings) = (Vec::new(), Vec::new(), 0);
        for block in (-8..=8).flat_map(|x| (-8..=8).filter_map(move |y| TOWN.neighbour(x, y))) {
            scenery.extend(land::scenery(&self.0, block).unwrap().iter().map(|it| it.model));
            let info = self.0.get::<LandblockInfo>(block).unwrap_or_default();
            statics.extend(info.objects.iter().map(|it| it.model));
            buildings += info.buildings.len();
        }
        assert_near("scenery", scenery.len(), 32_066);
        assert_near("statics", statics.len(), 787);
        assert_eq!(buildings, 60);

        let tree =
            scenery.iter().map(|&id| self.get::<Setup>(id)).find(|it| it.parts.len() == 2).unwrap();
        let crown = &self.get::<Mesh>(tree.parts[1]).drawing.clone().unwrap().polygons;
        assert_eq!(
            crown.iter().filter(|it| it.sides == Sides::Both && it.vertices.len() == 3).count(),
            274
        );
        assert_eq!(self.edges(tree.parts[1]), [(1, 50.0), (1, 100.0), (5, 200.0)]);

        let own = info.objects.iter().flat_map(|it| self.records_of(it.model));
        let shells = info.buildings.iter().map(|it| it.model);
        let found = own.chain(shells).filter_map(|id| self.files().portal.find(id).unwrap());
        let spans: BTreeMap<_, _> = found.map(|it| (it.offset, it.offset + it.size)).collect();
        let gaps =
            spans.values().zip(spans.keys().skip(1)).filter(|&(end, next)| next - end > 8192);
        let stretches = gaps.count() + 1;
        assert!(stretches > 100, "the town's own landblock lies in {stretches} stretches");
        // Every record that a static names is there.
        statics
            .into_iter()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .for_each(|it| drop(self.records_of(it)));
    }

    fn records_of(&self, setup: RecordId) -> Vec<RecordId> {
        let mut ids = vec![setup];
        for &part in &self.get::<Setup>(setup).parts {
            let mesh = self.get::<Mesh>(part);
            if let Some(table) = mesh.detail_levels {
                self.edges(part);
                ids.push(table);
                ids.extend(self.get::<DetailLevels>(table).levels.iter().map(|it| it.mesh));
            }
            for &surface in &mesh.surfaces {
                let picture = self.get::<Surface>(surface).texture.unwrap();
                ids.extend([part, surface, picture]);
                ids.extend(&self.get::<SurfaceTexture>(picture).levels);
            }
        }
        ids
    }

    /// Those past the count too.
    fn rooms(&self, landblock: Landblock) -> Vec<std::sync::Arc<Room>> {
        (CellId::FIRST_ROOM..).map_while(|index| self.0.get(landblock.cell(index)).ok()).collect()
    }

    fn mazes(&self) {
        for (landblock, published) in
            [(DUNGEON, [4213, 4213, 348, 2469]), (ACADEMY, [568, 2163, 323, 5109])]
        {
            let (rooms, count) =
                (self.rooms(landblock), self.get::<LandblockInfo>(landblock).room_count);
            let models = rooms.iter().flat_map(|room| &room.objects).map(|it| it.model);
            let setups = models.filter(|&it| it != FILLER_PART).map(|it| self.get::<Setup>(it));
            let torches: Vec<_> = setups.filter(|it| it.lights.len() == 1).collect();
            let particles = |torch: &std::sync::Arc<Setup>| match self
                .get::<Script>(torch.default_script)
                .steps[0]
                .1
                .action
            {
                Action::StartParticles { emitter, .. } => {
                    self.get::<ParticleEmitter>(emitter).max_particles as usize
                }
                _ => 0,
            };
            assert_eq!(
                [count as usize, rooms.len(), torches.len(), torches.iter().map(particles).sum()],
                published
            );

            let seen: usize = rooms.iter().map(|room| room.visible_rooms.len()).sum();
            assert_near("rooms seen from one", seen / rooms.len(), 22);
            let leads_back = |room: &Room, portal: &RoomPortal| {
                let other = &rooms[usize::from(portal.room - CellId::FIRST_ROOM)];
                other
                    .portals
                    .get(usize::from(portal.other_portal))
                    .map(|it| it.room == room.cell.index())
            };
            let backs = tally(
                rooms.iter().flat_map(|room| room.portals.iter().map(|it| leads_back(room, it))),
            );
            assert_eq!(backs.get(&Some(false)), None);
            // The game has about one unmatched portal in a thousand.
            assert!((500..2000).contains(&(backs[&Some(true)] / backs[&None])), "{backs:?}");
        }
    }
}
