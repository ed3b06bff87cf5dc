//! Every record is whole, and what it refers to exists.

use std::{any::Any, collections::BTreeSet, sync::Arc};

use portalspace_base::{RecordId, scene::Appearance};
use portalspace_dat::*;

use crate::LIBRARY;

#[test]
fn every_record_parses_to_its_length_and_refers_only_to_what_exists() {
    let mut types = BTreeSet::new();
    for file in [FileKind::Portal, FileKind::Cell, FileKind::Language] {
        let container = LIBRARY.files().unwrap().get(file).unwrap();
        for entry in
            container.entries().map(Result::unwrap).filter(|entry| entry.id != Iterations::ID)
        {
            let check = Check { id: entry.id, bytes: container.read_entry(&entry).unwrap() };
            types.insert(visit(Key { file, id: entry.id }, check).expect("a known type"));
        }
    }
    let needed = [
        "Region",
        "Room",
        "CharGen",
        "SkillTable",
        "VitalTable",
        "ExperienceTable",
        "SpellTable",
        "ComponentTable",
        "CombatTable",
    ];
    assert!(types.is_superset(&needed.into()), "{types:?}");
}

#[test]
fn the_death_penalty_that_ace_casts_is_a_lasting_enchantment() {
    let table = LIBRARY.get::<SpellTable>(()).unwrap();
    assert_eq!(table.spells.get(&666).unwrap().enchantment.unwrap().duration, -1.0);
}

struct Check {
    id: RecordId,
    bytes: Vec<u8>,
}

impl Visitor for Check {
    type Output = &'static str;

    fn visit<T: Record>(self) -> &'static str {
        let record = T::decode(self.id, &self.bytes).unwrap_or_else(|e| panic!("{}: {e}", self.id));
        fn follow<T: Record>(record: &dyn Any, check: fn(&T)) {
            record.downcast_ref().map(check);
        }
        follow(&record, mesh);
        follow(&record, setup);
        follow(&record, motion_table);
        follow(&record, room);
        follow(&record, region);
        follow(&record, chargen);
        follow(&record, clothing);
        follow(&record, script);
        follow(&record, |it: &Surface| each::<SurfaceTexture>(it.texture));
        follow(&record, |it: &SurfaceTexture| each::<Texture>(it.levels.clone()));
        follow(&record, |it: &Texture| each::<Palette>(it.palette));
        follow(&record, |it: &PaletteSet| each::<Palette>(it.palettes.clone()));
        follow(&record, |it: &DetailLevels| {
            each::<Mesh>(it.levels.iter().filter_map(|level| level.mesh.some()))
        });
        follow(&record, |it: &Scenery| each::<Setup>(it.items.iter().map(|item| item.model)));
        follow(&record, |it: &ParticleEmitter| each::<Mesh>([it.mesh, it.software_mesh]));
        follow(&record, |it: &ScriptTable| {
            each::<Script>(it.effects.values().flatten().map(|choice| choice.1))
        });
        follow(&record, |it: &SoundTable| {
            each::<Wave>(
                it.sounds.values().flat_map(|sound| &sound.choices).map(|choice| choice.wave),
            )
        });
        follow(&record, |it: &SkillTable| {
            each::<Texture>(it.skills.values().map(|skill| skill.icon))
        });
        follow(&record, |it: &SpellTable| {
            each::<Texture>(it.spells.values().map(|spell| spell.icon))
        });
        follow(&record, |it: &ComponentTable| {
            each::<Texture>(it.components.values().map(|component| component.icon))
        });
        follow(&record, |it: &LandblockInfo| {
            each::<Setup>(it.objects.iter().map(|object| object.model));
            each::<Mesh>(it.buildings.iter().map(|building| building.model));
        });
        T::NAME
    }
}

#[track_caller]
fn get<T: Record<Id = RecordId>>(id: RecordId) -> Arc<T> {
    LIBRARY.get(id).unwrap_or_else(|missing| panic!("{} {id}: {missing}", T::NAME))
}

#[track_caller]
fn each<T: Record<Id = RecordId>>(ids: impl IntoIterator<Item = RecordId>) {
    for id in ids {
        get::<T>(id);
    }
}

fn mesh(mesh: &Mesh) {
    each::<Surface>(mesh.surfaces.clone());
    each::<DetailLevels>(mesh.detail_levels);
    drawable(&mesh.drawing.as_ref().unwrap().polygons, &mesh.vertices, &mesh.surfaces);
}

fn drawable(polygons: &[Polygon], vertices: &[Vertex], surfaces: &[RecordId]) {
    assert!(!polygons.is_empty());
    for polygon in polygons {
        assert!(usize::from(polygon.front_surface) < surfaces.len());
        assert!(polygon.vertices.len() >= 3);
        assert!(polygon.vertices.iter().all(|&vertex| usize::from(vertex) < vertices.len()));
    }
    for vertex in vertices {
        assert!(
            vertex.position.is_finite()
                && vertex.normal.is_normalized()
                && vertex.uvs[0].is_finite(),
            "{vertex:?}"
        );
    }
}

fn setup(setup: &Setup) {
    each::<Mesh>(setup.parts.clone());
    each::<Script>(setup.default_script.some());
    each::<SoundTable>(setup.default_sound_table.some());
    each::<ScriptTable>(setup.default_script_table.some());
    let table = setup.default_motion_table.some().map(get::<MotionTable>);
    let played =
        table.iter().flat_map(|table| animations(table)).chain(setup.default_animation.some());
    for animation in played.map(get::<Animation>) {
        assert_eq!(animation.poses[0].parts.len(), setup.parts.len());
    }
}

fn animations(table: &MotionTable) -> impl Iterator<Item = RecordId> {
    let motions = table.cycles.values().chain(table.links.values().flat_map(Table::values));
    motions.flat_map(|motion| &motion.clips).map(|clip| clip.animation)
}

fn motion_table(table: &MotionTable) {
    for &(stance, rest) in &table.defaults {
        assert!(table.cycles.get(&MotionTable::key(stance, rest)).is_some());
    }
    for animation in animations(table).map(get::<Animation>) {
        let mut frames = animation.poses.iter().flat_map(|pose| &pose.parts);
        assert!(frames.all(|frame| frame.origin.is_finite() && frame.rotation.is_normalized()));
    }
}

fn room(room: &Room) {
    each::<Surface>(room.surfaces.clone());
    each::<Setup>(room.objects.iter().map(|object| object.model));
    let shape = &get::<Environment>(room.environment).shapes[usize::from(room.shape)];
    drawable(&shape.polygons, &shape.vertices, &room.surfaces);
    for portal in room.portals.iter().filter(|portal| portal.room != RoomPortal::OUTSIDE) {
        let next = LIBRARY.get::<Room>(room.cell.landblock().cell(portal.room)).unwrap();
        assert_eq!(next.portals[usize::from(portal.other_portal)].room, room.cell.index());
    }
}

fn region(region: &Region) {
    let ground = &region.ground;
    let masks = ground.corner_masks.iter().chain(&ground.side_masks).chain(&ground.road_masks);
    each::<SurfaceTexture>(
        masks.map(|mask| mask.texture).chain(ground.textures.values().map(|it| it.texture)),
    );
    each::<Scenery>(region.scenery_sets.iter().flatten().flat_map(|set| set.choices.clone()));
    each::<Mesh>(
        region.sky.as_ref().unwrap().days.iter().flat_map(|day| &day.objects).map(|it| it.model),
    );
}

fn chargen(table: &CharGen) {
    for sex in table.heritages.values().flat_map(|heritage| heritage.sexes.values()) {
        assert_eq!(get::<Setup>(sex.setup).parts.len(), 17);
        each::<MotionTable>([sex.motion_table]);
        each::<CombatTable>([sex.combat_table]);
        each::<PaletteSet>(sex.hair_colours.iter().copied().chain([sex.skin]));
        each::<Palette>(sex.eye_colours.iter().copied().chain([sex.base_palette]));
        each::<Texture>(sex.hair_styles.iter().map(|style| style.icon));
        sex.hair_styles.iter().for_each(|style| appearance(&style.appearance));
        sex.eyes.iter().for_each(|eyes| appearance(&eyes.appearance));
        sex.noses.iter().chain(&sex.mouths).for_each(|strip| appearance(&strip.appearance));
        for garment in
            [&sex.headgear, &sex.shirts, &sex.trousers, &sex.footwear].into_iter().flatten()
        {
            let garment = get::<ClothingTable>(garment.clothing_table);
            assert!(garment.fits.get(&sex.setup).is_some());
            assert!(sex.clothing_colours.iter().all(|colour| garment.dyes.get(colour).is_some()));
        }
    }
}

fn appearance(changes: &Appearance) {
    each::<Mesh>(changes.parts.iter().map(|swap| swap.mesh));
    each::<SurfaceTexture>(changes.textures.iter().flat_map(|swap| [swap.old, swap.new]));
}

fn clothing(table: &ClothingTable) {
    for part in table.fits.values().flatten() {
        each::<Mesh>([part.mesh]);
        each::<SurfaceTexture>(part.textures.iter().flat_map(|&(old, new)| [old, new]));
    }
    for dye in table.dyes.values() {
        each::<Texture>([dye.icon]);
        each::<PaletteSet>(dye.patches.iter().map(|patch| patch.palette_set));
    }
}

fn script(script: &Script) {
    for (_, hook) in &script.steps {
        match hook.action {
            Action::StartParticles { emitter, .. } => each::<ParticleEmitter>([emitter]),
            Action::RunScript { script, .. } => each::<Script>([script]),
            Action::Sound { wave } => each::<Wave>([wave]),
            other => panic!("{other:?} is not checked"),
        }
    }
}
