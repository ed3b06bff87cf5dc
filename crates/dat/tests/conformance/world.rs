//! The models and the map, as ACE shows them.

use portalspace_dat::*;
use serde_json::Value;

use crate::ace::{bits, each, keyed, numbered};

fn vertex_array(vertices: &[Vertex]) -> Value {
    object!(VertexType: 1, Vertices: numbered(vertices))
}

fn polygons(shape: &Option<Shape>) -> Value {
    numbered(shape.as_ref().map_or(&[], |shape| &shape.polygons))
}

fn tree(root: Option<&Bsp>) -> Option<Value> {
    root.map(|root| object!(RootNode: *root))
}

/// ACE copies the front to the back of a polygon whose sides are alike.
fn back(polygon: &Polygon) -> (i16, Vec<u8>) {
    let (surface, uvs) = polygon.back().unwrap_or((polygon.back_surface, &[]));
    (surface as i16, uvs.to_vec())
}

fn tag(split: &BspSplit) -> String {
    let polygons = if split.polygons.is_empty() { 'n' } else { 'I' };
    match (split.odd_tag, split.front.is_some(), split.back.is_some()) {
        (Some(tag), ..) => String::from_utf8_lossy(&tag).into_owned(),
        _ if !split.portals.is_empty() => "PORT".into(),
        (_, false, false) => if polygons == 'I' { "BPOL" } else { "BPFL" }.into(),
        (_, front, back) => {
            format!("B{}{polygons}{}", ['p', 'P'][front as usize], ['n', 'N'][back as usize])
        }
    }
}

fn ramp(part: Option<u32>, ramp: Ramp) -> Value {
    object!(Part: part, Start: ramp.start, End: ramp.end, Time: ramp.seconds)
}

fn hook(hook: &Hook) -> Value {
    use Action::*;
    let mut fields = match hook.action {
        Nothing | AnimationDone | DefaultScript => object!(),
        Sound { wave } => object!(Id: wave),
        TableSound { sound } => object!(SoundType: sound),
        Attack { part, left, right, radius, height } => object!(AttackCone: object!(
            PartIndex: part as u32, LeftX: left.x, LeftY: left.y, RightX: right.x, RightY: right.y,
            Radius: radius, Height: height)),
        ReplacePart { part, mesh } => object!(APChange: object!(PartIndex: part, PartID: mesh)),
        Ethereal { on } => object!(Ethereal: u8::from(on)),
        PartTranslucency { part, ramp: r }
        | PartLuminosity { part, ramp: r }
        | PartDiffuse { part, ramp: r } => ramp(Some(part), r),
        Translucency { ramp: r } | Luminosity { ramp: r } | Diffuse { ramp: r } => ramp(None, r),
        Scale { end, seconds } => object!(End: end, Time: seconds),
        StartParticles { emitter, part, offset, slot }
        | StartParticlesOnce { emitter, part, offset, slot } => {
            object!(EmitterInfoId: emitter, PartIndex: part as u32, Offset: offset, EmitterId: slot)
        }
        DestroyParticles { slot } | StopParticles { slot } => object!(EmitterId: slot),
        Hide { on } => object!(NoDraw: u8::from(on)),
        PartDefaultScript { part } => object!(PartIndex: part),
        RunScript { script, pause } => object!(PES: script, Pause: pause),
        // ACE has these two names the wrong way round.
        TunedSound { wave, probability, priority, volume } => {
            object!(SoundID: wave, Priority: probability, Probability: priority, Volume: volume)
        }
        Spin { spin } => object!(Axis: spin),
        ScrollTexture { speed } => object!(USpeed: speed.x, VSpeed: speed.y),
        ScrollPartTexture { part, speed } => {
            object!(PartIndex: part, USpeed: speed.x, VSpeed: speed.y)
        }
        Lights { on } => object!(LightsOn: u8::from(on)),
    };
    fields["HookType"] = hook.action.number().into();
    fields["Direction"] = (hook.direction as i32).into();
    fields
}

convert! { s;
    Hook => hook(s),
    TerrainPoint => s.0.ace(),
    Bsp => match s {
        Bsp::Leaf(s) => object!(Type: "LEAF", LeafIndex: s.index, Solid: u8::from(s.solid),
            Sphere: s.bounds, InPolys: s.polygons),
        Bsp::Split(s) => object!(Type: tag(s), SplittingPlane: s.plane, PosNode: s.front,
            NegNode: s.back, Sphere: s.bounds, InPolys: s.polygons, InPortals: s.portals),
    },
}

describe! { s;
    Mesh {
        Flags: bits([s.physics.is_some(), s.drawing.is_some(), false, s.detail_levels.is_some()]),
        Surfaces: s.surfaces, VertexArray: vertex_array(&s.vertices), SortCenter: s.sort_centre,
        PhysicsPolygons: polygons(&s.physics), PhysicsBSP: tree(s.physics.as_ref().map(|s| &s.tree)),
        Polygons: polygons(&s.drawing), DrawingBSP: tree(s.drawing.as_ref().map(|s| &s.tree)),
        DIDDegrade: s.detail_levels,
    }
    Vertex { Origin: s.position, Normal: s.normal, UVs: s.uvs }
    Polygon {
        NumPts: s.vertices.len(), SidesType: s.sides as u32, VertexIds: s.vertices,
        Stippling: bits([s.front_wraps, s.back_wraps, s.front_uvs.is_empty(),
            s.sides == Sides::Distinct && s.back_uvs.is_empty()]),
        PosSurface: s.front_surface as i16, PosUVIndices: s.front_uvs,
        NegSurface: back(s).0, NegUVIndices: back(s).1,
    }
    Plane { N: s.normal, D: s.offset }
    Sphere { Origin: s.centre, Radius: s.radius }
    // ACE has these two names the wrong way round.
    PortalPolygon { PortalIndex: s.polygon, PolygonId: s.portal }
    DetailLevels { Degrades: s.levels }
    DetailLevel {
        Id: s.mesh, DegradeMode: s.mode, MinDist: s.min_distance, IdealDist: s.ideal_distance,
        MaxDist: s.max_distance,
    }
    Setup {
        Flags: bits([!s.parents.is_empty(), !s.scales.is_empty(), s.free_heading, s.has_physics_bsp]),
        AllowFreeHeading: s.free_heading, HasPhysicsBSP: s.has_physics_bsp, Parts: s.parts,
        ParentIndex: s.parents, DefaultScale: s.scales, HoldingLocations: s.holding_points,
        ConnectionPoints: s.connection_points, CylSpheres: s.cylinders, Spheres: s.spheres,
        PlacementFrames: keyed(&s.placements, |pose| object!(AnimFrame: *pose)),
        HasMissileFlightPlacement: s.placements.get(&0x34).is_some(),
        Height: s.height, Radius: s.radius, StepUpHeight: s.step_up, StepDownHeight: s.step_down,
        SortingSphere: s.sorting_sphere, SelectionSphere: s.selection_sphere,
        Lights: Table::from_iter(s.lights.iter().map(|&light| (light.key, light))),
        DefaultAnimation: s.default_animation, DefaultScript: s.default_script,
        DefaultMotionTable: s.default_motion_table, DefaultSoundTable: s.default_sound_table,
        DefaultScriptTable: s.default_script_table,
    }
    Attachment { PartId: s.part, Frame: s.frame }
    Cylinder { Origin: s.base, Radius: s.radius, Height: s.height }
    Light {
        ViewerSpaceLocation: s.frame, Color: s.colour, Intensity: s.intensity, Falloff: s.falloff,
        ConeAngle: s.cone_angle,
    }
    Pose { Frames: s.parts, Hooks: s.hooks }
    Animation {
        Flags: bits([!s.steps.is_empty(), s.declares_hooks]), NumParts: s.poses[0].parts.len(),
        NumFrames: s.poses.len(), PosFrames: s.steps, PartFrames: s.poses,
    }
    MotionTable {
        DefaultStyle: s.default_stance, StyleDefaults: s.defaults, Cycles: s.cycles,
        Modifiers: s.modifiers, Links: s.links,
    }
    Motion {
        Bitfield: bits([s.clears_modifiers, s.needs_default]), Anims: s.clips,
        Flags: bits([s.velocity.is_some(), s.spin.is_some()]), Velocity: s.velocity, Omega: s.spin,
    }
    Clip { AnimId: s.animation, LowFrame: s.low_frame, HighFrame: s.high_frame, Framerate: s.frame_rate }
    Surface {
        Type: s.flags.bits(), OrigTextureId: s.texture, OrigPaletteId: s.palette, ColorValue: s.colour,
        Translucency: s.translucency, Luminosity: s.luminosity, Diffuse: s.diffuse,
    }
    SurfaceTexture { Unknown: s.category, UnknownByte: 2, Textures: s.levels }
    Texture {
        Unknown: s.category, Width: s.width, Height: s.height, Format: s.format.0,
        Length: s.data.len(), SourceData: hex::encode(&s.data), DefaultPaletteId: s.palette,
    }
    Palette { Colors: s.colours }
    PaletteSet { PaletteList: s.palettes }
    ClothingTable {
        ClothingBaseEffects: keyed(&s.fits, |parts| object!(CloObjectEffects: *parts)),
        ClothingSubPalEffects: s.dyes,
    }
    ClothedPart {
        Index: s.part, ModelId: s.mesh,
        CloTextureEffects: each(&s.textures, |t| object!(OldTexture: t.0, NewTexture: t.1)),
    }
    Dye { Icon: s.icon, CloSubPalettes: s.patches }
    DyePatch { Ranges: each(&s.ranges, |r| object!(Offset: r.0, NumColors: r.1)), PaletteSet: s.palette_set }
    ParticleEmitter {
        EmitterType: s.trigger, ParticleType: s.flight, GfxObjId: s.software_mesh, HwGfxObjId: s.mesh,
        Birthrate: s.birth_interval, MaxParticles: s.max_particles,
        InitialParticles: s.initial_particles, TotalParticles: s.total_particles,
        TotalSeconds: s.total_seconds, Lifespan: s.lifespan, LifespanRand: s.lifespan_spread,
        OffsetDir: s.offset.vector, MinOffset: s.offset.min, MaxOffset: s.offset.max,
        A: s.a.vector, MinA: s.a.min, MaxA: s.a.max, B: s.b.vector, MinB: s.b.min, MaxB: s.b.max,
        C: s.c.vector, MinC: s.c.min, MaxC: s.c.max, IsParentLocal: u8::from(s.follows_parent),
        StartScale: s.scale.start, FinalScale: s.scale.end, ScaleRand: s.scale.spread,
        StartTrans: s.translucency.start, FinalTrans: s.translucency.end, TransRand: s.translucency.spread,
    }
    Script { ScriptData: each(&s.steps, |step| object!(StartTime: step.0, Hook: step.1)) }
    ScriptTable {
        ScriptTable: keyed(&s.effects, |all| object!(Scripts: each(all, |s| object!(Mod: s.0, ScriptId: s.1)))),
    }
    Terrain { HasObjects: s.has_info, Terrain: s.points, Height: s.heights }
    LandblockInfo {
        NumCells: s.room_count, Objects: s.objects, PackMask: bits([s.restrictions.is_some()]),
        Buildings: s.buildings, RestrictionTables: s.restrictions,
    }
    Fixture { Id: s.model, Frame: s.frame }
    Building { ModelId: s.model, Frame: s.frame, NumLeaves: s.leaf_count, Portals: s.portals }
    BuildingPortal {
        Flags: s.flags.bits(), ExactMatch: s.flags.contains(PortalFlags::EXACT_MATCH),
        PortalSide: !s.flags.contains(PortalFlags::FACES_OWNER), OtherCellId: s.room,
        OtherPortalId: s.other_portal, StabList: s.visible_rooms,
    }
    Room {
        Id: s.cell, Flags: bits([s.seen_outside, !s.objects.is_empty(), false, s.restriction.is_some()]),
        Surfaces: s.surfaces, EnvironmentId: s.environment, CellStructure: s.shape, Position: s.frame,
        CellPortals: s.portals, VisibleCells: s.visible_rooms, StaticObjects: s.objects,
        RestrictionObj: s.restriction, SeenOutside: s.seen_outside,
    }
    RoomPortal {
        Flags: s.flags.bits(), PolygonId: s.polygon, OtherCellId: s.room, OtherPortalId: s.other_portal,
        ExactMatch: s.flags.contains(PortalFlags::EXACT_MATCH),
        PortalSide: !s.flags.contains(PortalFlags::FACES_OWNER),
    }
    Environment { Cells: numbered(&s.shapes) }
    RoomShape {
        VertexArray: vertex_array(&s.vertices), Polygons: numbered(&s.polygons), Portals: s.portals,
        CellBSP: tree(Some(&s.volume)), PhysicsPolygons: numbered(&s.physics_polygons),
        PhysicsBSP: tree(Some(&s.physics_tree)), DrawingBSP: tree(s.drawing_tree.as_ref()),
    }
    Region {
        RegionNumber: s.number, Version: s.version, RegionName: s.name, GameTime: s.calendar,
        LandDefs: object!(
            NumBlockLength: s.grid.landblocks[0], NumBlockWidth: s.grid.landblocks[1],
            SquareLength: s.grid.cell_size, LBlockLength: s.grid.cells_per_side,
            VertexPerCell: s.grid.vertices_per_cell, MaxObjHeight: s.grid.max_object_height,
            SkyHeight: s.grid.sky_height, RoadWidth: s.grid.road_width, LandHeightTable: s.heights),
        PartsMask: s.other_parts | bits([s.extras.is_some()]) << 9
            | bits([s.ambiences.is_some(), s.scenery_sets.is_some(), false, false, s.sky.is_some()]),
        SkyInfo: s.sky, SoundInfo: object!(STBDesc: s.ambiences), RegionMisc: s.extras,
        SceneInfo: object!(SceneTypes: s.scenery_sets),
        TerrainInfo: object!(TerrainTypes: s.terrain_kinds, LandSurfaces: object!(Type: 0, TexMerge: s.ground)),
    }
    Calendar {
        ZeroTimeOfYear: s.zero_time, ZeroYear: s.zero_year, DayLength: s.day_length,
        DaysPerYear: s.days_per_year, YearSpec: s.era, TimesOfDay: s.hours,
        DaysOfTheWeek: s.weekdays, Seasons: s.months,
    }
    Hour { Start: s.start, IsNight: s.is_night, Name: s.name }
    Month { StartDate: s.first_day, Name: s.name }
    Sky { TickSize: s.tick, LightTickSize: s.light_tick, DayGroups: s.days }
    SkyDay { ChanceOfOccur: s.chance, DayName: s.name, SkyObjects: s.objects, SkyTime: s.moments }
    SkyObject {
        BeginTime: s.begin_time, EndTime: s.end_time, BeginAngle: s.begin_angle, EndAngle: s.end_angle,
        TexVelocityX: s.scroll_speed.x, TexVelocityY: s.scroll_speed.y, TexVelocityZ: 0,
        DefaultGFXObjectId: s.model, DefaultPESObjectId: s.script, Properties: s.flags,
    }
    SkyMoment {
        Begin: s.time, DirBright: s.sun_brightness, DirHeading: s.sun_heading, DirPitch: s.sun_pitch,
        DirColor: s.sun_colour, AmbBright: s.ambient_brightness, AmbColor: s.ambient_colour,
        MinWorldFog: s.fog_start, MaxWorldFog: s.fog_end, WorldFogColor: s.fog_colour,
        WorldFog: s.fog_mode, SkyObjReplace: s.changes,
    }
    SkyChange {
        ObjectIndex: s.object, GFXObjId: s.model, Rotate: s.rotation, Transparent: s.translucency,
        Luminosity: s.luminosity, MaxBright: s.max_brightness,
    }
    Ambience { STBId: s.sound_table, AmbientSounds: s.sounds }
    AmbientSound {
        SType: s.sound, Volume: s.volume, BaseChance: s.chance, MinRate: s.min_interval,
        MaxRate: s.max_interval, IsContinuous: s.chance == 0.0,
    }
    ScenerySet { StbIndex: s.ambience as u32, Scenes: s.choices }
    TerrainKind {
        TerrainName: s.name, TerrainColor: s.map_colour,
        SceneTypes: each(&s.scenery, |&index| (index as u32).ace()),
    }
    GroundArt {
        BaseTexSize: s.base_size, CornerTerrainMaps: s.corner_masks, SideTerrainMaps: s.side_masks,
        RoadMaps: each(&s.road_masks, |mask| object!(RCode: mask.corners, RoadTexGID: mask.texture)),
        TerrainDesc: each(&s.textures, |entry| object!(TerrainType: entry.0, TerrainTex: entry.1)),
    }
    GroundMask { TCode: s.corners, TexGID: s.texture }
    GroundTexture {
        TexGID: s.texture, TexTiling: s.tiling, MaxVertBright: s.brightness[0],
        MinVertBright: s.brightness[1], MaxVertSaturate: s.saturation[0],
        MinVertSaturate: s.saturation[1], MaxVertHue: s.hue[0], MinVertHue: s.hue[1],
        DetailTexTiling: s.detail_tiling, DetailTexGID: s.detail_texture,
    }
    RegionExtras {
        Version: s.version, GameMapID: s.map, AutotestMapId: s.test_map,
        AutotestMapSize: s.test_map_size, ClearCellId: s.clear_cell, ClearMonsterId: s.clear_monster,
    }
    Scenery { Objects: s.items }
    SceneryItem {
        ObjId: s.model, BaseLoc: s.frame, Freq: s.frequency, DisplaceX: s.scatter[0],
        DisplaceY: s.scatter[1], MinScale: s.min_scale, MaxScale: s.max_scale, MaxRotation: s.max_turn,
        MinSlope: s.min_flatness, MaxSlope: s.max_flatness, Align: u8::from(s.aligns_to_slope),
        Orient: s.orient, WeenieObj: s.server_class,
    }
}
