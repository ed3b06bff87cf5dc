//! The description of an object: its looks, its physics and what it is in the game.

use glam::Vec3;
use portalspace_base::{
    Guid, Position, RecordId,
    codec::{Codec, Format, List, Padded, Reader, Result, Writer},
    layout,
    scene::{Appearance, PaletteRange, PartSwap, TextureSwap},
};

use super::{
    EquipSlots, HouseRestrictions, ItemType, Movement, ObjectFlags, PhysicsState, RadarBehavior,
    Sequence, Usability,
    format::{Packed, PackedId, Text},
};

type MeshId = PackedId<0x01>;
type PaletteId = PackedId<0x04>;
type TextureId = PackedId<0x05>;
type IconId = PackedId<0x06>;

layout! {
    /// All that the server says when it introduces an object.
    #[derive(Default)]
    pub struct ObjectDescription {
        pub guid: Guid,
        pub appearance: Appearance as Changes,
        pub physics: PhysicsInfo,
        pub info: ObjectInfo,
    }

    /// One side of a wielding: the other object, and the place on the holder's body.
    #[derive(Copy, Default)]
    pub struct Attachment {
        pub object: Guid,
        pub location: u32,
    }

    /// The counters that put an object's updates in order, one for each kind of update.
    #[derive(Copy, Default)]
    pub struct ObjectSequences {
        pub position: Sequence,
        pub movement: Sequence,
        pub state: Sequence,
        pub vector: Sequence,
        pub teleport: Sequence,
        pub server_control: Sequence,
        pub force_position: Sequence,
        pub appearance: Sequence,
        /// Tells one life of a guid from the next.
        pub instance: Sequence,
    }
}

flagged! {
    pub struct PhysicsInfo {
        pub state: PhysicsState,
        pub movement: Option<Movement>,
        /// A fixed pose of the setup. It is not sent when there is a `movement`.
        pub placement: Option<u32>,
        @by_hand;
        /// `None` inside a container.
        pub position: Option<Position> [0x8000],
        pub motion_table: Option<RecordId> [0x2],
        pub sound_table: Option<RecordId> [0x800],
        pub script_table: Option<RecordId> [0x1000],
        pub setup: Option<RecordId> [0x1],
        pub parent: Option<Attachment> [0x20],
        pub children: Vec<Attachment> as List<u32> [0x40],
        pub scale: Option<f32> [0x80],
        pub friction: Option<f32> [0x100],
        pub elasticity: Option<f32> [0x200],
        pub translucency: Option<f32> [0x4_0000],
        pub velocity: Option<Vec3> [0x4],
        pub acceleration: Option<Vec3> [0x8],
        /// In radians a second about each axis.
        pub spin: Option<Vec3> [0x10],
        pub default_script: Option<u32> [0x2000],
        pub default_script_intensity: Option<f32> [0x4000],
        pub sequences: ObjectSequences as Padded,
    }

    /// What an object is in the game, which ACE calls its weenie description.
    pub struct ObjectInfo {
        pub name: String,
        /// The template that the object was made from.
        pub class: u32,
        pub icon: RecordId,
        pub item_type: ItemType,
        pub flags: ObjectFlags,
        @by_hand;
        pub plural_name: Option<String> as Text [0x1],
        pub item_capacity: Option<u8> [0x2],
        pub container_capacity: Option<u8> [0x4],
        pub ammo_type: Option<u16> [0x100],
        pub value: Option<i32> [0x8],
        pub usability: Option<Usability> [0x10],
        /// In metres, between the edges of the user and the object.
        pub use_radius: Option<f32> [0x20],
        /// What it can be used on.
        pub target_type: Option<ItemType> [0x8_0000],
        pub icon_effects: Option<u32> [0x80],
        pub combat_use: Option<u8> [0x200],
        pub uses_left: Option<u16> [0x400],
        pub max_uses: Option<u16> [0x800],
        pub stack_size: Option<u16> [0x1000],
        pub max_stack_size: Option<u16> [0x2000],
        pub container: Option<Guid> [0x4000],
        pub wielder: Option<Guid> [0x8000],
        pub valid_slots: Option<EquipSlots> [0x1_0000],
        pub wielded_in: Option<EquipSlots> [0x2_0000],
        /// The layers of the body that it covers when worn.
        pub coverage: Option<u32> [0x4_0000],
        pub radar_color: Option<u8> [0x10_0000],
        pub radar_behavior: Option<RadarBehavior> [0x80_0000],
        pub script: Option<u16> [0x800_0000],
        pub workmanship: Option<f32> [0x100_0000],
        pub burden: Option<u16> [0x20_0000],
        pub spell: Option<u16> [0x40_0000],
        pub house_owner: Option<Guid> [0x200_0000],
        pub house_restrictions: Option<HouseRestrictions> [0x400_0000],
        pub hook_item_types: Option<ItemType> [0x2000_0000],
        pub monarch: Option<Guid> [0x40],
        pub hook_type: Option<u16> [0x1000_0000],
        pub icon_overlay: Option<RecordId> as IconId [0x4000_0000],
        // Bits from 32 up are in a second word of flags.
        pub icon_underlay: Option<RecordId> as IconId [0x1 << 32],
        pub material: Option<u32> [0x8000_0000],
        pub cooldown: Option<u32> [0x2 << 32],
        pub cooldown_seconds: Option<f64> [0x4 << 32],
        pub pet_owner: Option<Guid> [0x8 << 32],
    }
}

const HAS_MOVEMENT: u32 = 0x1_0000;
const HAS_PLACEMENT: u32 = 0x2_0000;

impl Codec for PhysicsInfo {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let flags: u32 = r.get()?;
        let mut physics = Self { state: r.get()?, ..Self::default() };
        if flags & HAS_MOVEMENT != 0 {
            let length = r.get::<u32>()? as usize;
            if length > 0 {
                let movement = Movement::read_body(&mut Reader::new(r.take(length)?))?;
                physics.movement = Some(Movement { autonomous: r.get::<u32>()? != 0, ..movement });
            }
        } else if flags & HAS_PLACEMENT != 0 {
            physics.placement = Some(r.get()?);
        }
        physics.read_flagged(r, flags.into()).map(|()| physics)
    }

    fn write(&self, w: &mut Writer) {
        let flags = self.presence() as u32;
        if let Some(movement) = &self.movement {
            let mut body = Writer::default();
            movement.write_body(&mut body);
            w.put(&(flags | HAS_MOVEMENT, self.state));
            w.put(&(body.offset() as u32));
            w.bytes(&body.into_bytes());
            w.put(&u32::from(movement.autonomous));
        } else if let Some(placement) = &self.placement {
            w.put(&(flags | HAS_PLACEMENT, self.state));
            w.put(placement);
        } else {
            w.put(&(flags, self.state));
        }
        self.write_flagged(w);
    }
}

/// Among the object's own flags: a second word of presence flags follows them.
const HAS_SECOND_WORD: ObjectFlags = ObjectFlags::from_bits_retain(0x400_0000);

impl Codec for ObjectInfo {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let first: u32 = r.get()?;
        let mut info = Self {
            name: Text::read(r)?,
            class: Packed::read(r)?,
            icon: IconId::read(r)?,
            item_type: r.get()?,
            flags: <Padded>::read(r)?,
            ..Self::default()
        };
        let second: u32 = if info.flags.contains(HAS_SECOND_WORD) { r.get()? } else { 0 };
        info.flags.remove(HAS_SECOND_WORD);
        info.read_flagged(r, u64::from(second) << 32 | u64::from(first))?;
        r.align().map(|()| info)
    }

    fn write(&self, w: &mut Writer) {
        let presence = self.presence();
        let second = (presence >> 32) as u32;
        let mut flags = self.flags;
        flags.set(HAS_SECOND_WORD, second != 0);
        w.put(&(presence as u32));
        Text::write(&self.name, w);
        Packed::write(&self.class, w);
        IconId::write(&self.icon, w);
        w.put(&(self.item_type, flags));
        w.align();
        if second != 0 {
            w.put(&second);
        }
        self.write_flagged(w);
        w.align();
    }
}

/// An [`Appearance`]: a version byte, three counts, then the three lists.
pub(super) struct Changes;

impl Format<Appearance> for Changes {
    fn read(r: &mut Reader<'_>) -> Result<Appearance> {
        let [_version, palettes, textures, parts] = r.get::<[u8; 4]>()?.map(usize::from);
        let appearance = Appearance {
            base_palette: if palettes > 0 { PaletteId::read(r)? } else { RecordId::NONE },
            palettes: r.repeat(palettes, |r| {
                Ok(PaletteRange {
                    palette: PaletteId::read(r)?,
                    offset: r.get()?,
                    length: r.get()?,
                })
            })?,
            textures: r.repeat(textures, |r| {
                Ok(TextureSwap {
                    part: r.get()?,
                    old: TextureId::read(r)?,
                    new: TextureId::read(r)?,
                })
            })?,
            parts: r.repeat(parts, |r| Ok(PartSwap { part: r.get()?, mesh: MeshId::read(r)? }))?,
        };
        r.align().map(|()| appearance)
    }

    fn write(appearance: &Appearance, w: &mut Writer) {
        const VERSION: u8 = 0x11;
        let Appearance { base_palette, palettes, textures, parts } = appearance;
        let counts = [palettes.len(), textures.len(), parts.len()].map(|n| n.min(u8::MAX.into()));
        w.put(&(VERSION, counts.map(|count| count as u8)));
        if !palettes.is_empty() {
            PaletteId::write(base_palette, w);
        }
        for range in &palettes[..counts[0]] {
            PaletteId::write(&range.palette, w);
            w.put(&[range.offset, range.length]);
        }
        for swap in &textures[..counts[1]] {
            w.put(&swap.part);
            TextureId::write(&swap.old, w);
            TextureId::write(&swap.new, w);
        }
        for swap in &parts[..counts[2]] {
            w.put(&swap.part);
            MeshId::write(&swap.mesh, w);
        }
        w.align();
    }
}
