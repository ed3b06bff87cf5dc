//! The physics state word that a server keeps for each object.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct State: u32 {
        /// Never moves, and blocks even ethereal bodies.
        const STATIC = 0x1;
        /// Others pass through it. This bit alone opens a door.
        const ETHEREAL = 0x4;
        const REPORT_COLLISIONS = 0x8;
        /// The server takes no notice of what touches it. It still blocks.
        const IGNORE_COLLISIONS = 0x10;
        const NO_DRAW = 0x20;
        const MISSILE = 0x40;
        /// Points the way it flies.
        const ALIGN_PATH = 0x100;
        const PATH_CLIPPED = 0x200;
        const GRAVITY = 0x400;
        const LIGHTING_ON = 0x800;
        /// Between places: not drawn, not solid, and held still.
        const HIDDEN = 0x4000;
        /// Blocks with its parts' polygons, not with its cylinders or spheres.
        const HAS_PHYSICS_BSP = 0x1_0000;
        /// Stops dead where another would bounce.
        const INELASTIC = 0x2_0000;
        const CLOAKED = 0x10_0000;
        /// Slides along the brink of a drop instead of walking off it.
        const EDGE_SLIDE = 0x40_0000;
        const SLEDDING = 0x80_0000;
        const FROZEN = 0x100_0000;
    }
}
