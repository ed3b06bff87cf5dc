//! The two-legged skeleton. A [`Pose`] says where a person's hands and feet are; knees and elbows
//! follow, and a [`Rig`] of any proportions copies the resulting angles.

use std::array;

use glam::{EulerRot, Mat3, Quat, Vec3, vec3};
use portalspace_base::Frame;

use super::{Clip, curve};

/// The game's numbers for the parts of a body. A limb's parts follow on from its first, and each
/// hangs down from its own origin.
pub(crate) mod part {
    pub(crate) const PELVIS: usize = 0;
    /// Left and right: thigh, shin, foot, toes.
    pub(crate) const LEGS: [usize; 2] = [1, 5];
    pub(crate) const CHEST: usize = 9;
    /// Left and right: upper arm, forearm, hand.
    pub(crate) const ARMS: [usize; 2] = [10, 13];
    pub(crate) const HEAD: usize = 16;
    pub(crate) const COUNT: usize = 17;
}

/// A person's measurements, in metres.
pub(crate) const HIP_HEIGHT: f32 = 0.93;
pub(crate) const LEG_BONE: f32 = 0.427;
pub(crate) const ANKLE: f32 = 0.08;
pub(crate) const INSTEP: Vec3 = vec3(0.0, 0.11, -0.06);

/// The X direction of the left and the right side.
pub(crate) const SIDES: [f32; 2] = [-1.0, 1.0];

#[derive(Clone, Copy)]
pub(crate) struct Rig {
    /// The legs' size as a multiple of a person's.
    pub legs: f32,
    /// From the middle to the right hip joint.
    pub hip: f32,
    /// From the pelvis up to the chest.
    pub waist: f32,
    /// From the chest's origin.
    pub shoulder: Vec3,
    pub neck: Vec3,
    pub arm_bones: [f32; 2],
    /// The parts that the figure has, in the order of its setup.
    pub parts: &'static [usize],
}

pub(crate) const PERSON: Rig = Rig {
    legs: 1.0,
    hip: 0.095,
    waist: 0.12,
    shoulder: vec3(0.205, 0.0, 0.38),
    neck: vec3(0.0, 0.0, 0.455),
    arm_bones: [0.28, 0.25],
    parts: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16],
};

/// Angles are in degrees: bend forwards, lean right, turn left.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    /// How far the hips have moved. The hands go with them.
    pub shift: Vec3,
    pub pelvis: Vec3,
    pub chest: Vec3,
    pub head: Vec3,
    /// Where the ankles are, and the feet's angles.
    pub feet: [Vec3; 2],
    pub soles: [Vec3; 2],
    /// Where the wrists are, and which way a thing in the fist points (zero for a straight wrist).
    pub hands: [Vec3; 2],
    pub aims: [Vec3; 2],
}

impl Pose {
    pub(crate) const STANDING: Self = Self {
        shift: Vec3::ZERO,
        pelvis: Vec3::ZERO,
        chest: Vec3::ZERO,
        head: Vec3::ZERO,
        feet: [vec3(-0.12, 0.0, ANKLE), vec3(0.12, 0.0, ANKLE)],
        soles: [vec3(0.0, 0.0, 8.0), vec3(0.0, 0.0, -8.0)],
        hands: [vec3(-0.285, 0.05, 0.925), vec3(0.285, 0.05, 0.925)],
        aims: [vec3(0.0, 0.9, -0.35); 2],
    };

    pub(crate) fn shift(self, x: f32, y: f32, z: f32) -> Self {
        Self { shift: vec3(x, y, z), ..self }
    }

    /// Sets the chest's angles, and the pelvis's to a share of them.
    pub(crate) fn body(self, bend: f32, lean: f32, turn: f32) -> Self {
        let chest = vec3(bend, lean, turn);
        Self { chest, pelvis: chest * 0.5, ..self }
    }

    pub(crate) fn head(self, bend: f32, lean: f32, turn: f32) -> Self {
        Self { head: vec3(bend, lean, turn), ..self }
    }

    pub(crate) fn left(self, wrist: [f32; 3]) -> Self {
        Self { hands: [wrist.into(), self.hands[1]], aims: [Vec3::ZERO, self.aims[1]], ..self }
    }

    pub(crate) fn right(self, wrist: [f32; 3]) -> Self {
        Self { hands: [self.hands[0], wrist.into()], aims: [self.aims[0], Vec3::ZERO], ..self }
    }

    /// Places the right hand, and the left as its mirror image.
    pub(crate) fn both(self, [x, y, z]: [f32; 3]) -> Self {
        self.left([-x, y, z]).right([x, y, z])
    }

    /// Places the right hand and points what it holds.
    pub(crate) fn wield(self, wrist: [f32; 3], aim: [f32; 3]) -> Self {
        Self { aims: [self.aims[0], Vec3::from(aim).normalize()], ..self.right(wrist) }
    }

    /// Places the left hand and points what it holds.
    pub(crate) fn carry(self, wrist: [f32; 3], aim: [f32; 3]) -> Self {
        Self { aims: [Vec3::from(aim).normalize(), self.aims[1]], ..self.left(wrist) }
    }

    /// Places the ankles, each by its height above that of a foot on the ground.
    pub(crate) fn feet(self, left: [f32; 3], right: [f32; 3]) -> Self {
        Self { feet: [left, right].map(|foot| Vec3::from(foot) + Vec3::Z * ANKLE), ..self }
    }

    /// Points the toes down, in degrees.
    pub(crate) fn toes(mut self, left: f32, right: f32) -> Self {
        (self.soles[0].x, self.soles[1].x) = (left, right);
        self
    }

    /// The pose at `frame` of a curve through `keys`.
    pub(crate) fn at(keys: &[(usize, Self)], frame: f32) -> Self {
        let track = |field: &dyn Fn(&Self) -> Vec3| {
            curve(&keys.iter().map(|(at, pose)| (*at, field(pose))).collect::<Vec<_>>(), frame)
        };
        Self {
            shift: track(&|pose| pose.shift),
            pelvis: track(&|pose| pose.pelvis),
            chest: track(&|pose| pose.chest),
            head: track(&|pose| pose.head),
            feet: array::from_fn(|side| track(&|pose| pose.feet[side])),
            soles: array::from_fn(|side| track(&|pose| pose.soles[side])),
            hands: array::from_fn(|side| track(&|pose| pose.hands[side])),
            aims: array::from_fn(|side| track(&|pose| pose.aims[side])),
        }
    }

    /// Every part's rotation in the model.
    fn rotations(&self) -> [Quat; part::COUNT] {
        let mut rotations = [Quat::IDENTITY; part::COUNT];
        let (pelvis, chest) = (angles(self.pelvis), angles(self.chest));
        (rotations[part::PELVIS], rotations[part::CHEST]) = (pelvis, chest);
        rotations[part::HEAD] = angles(self.head);
        let joints = PERSON.assemble(self.shift, &rotations);
        for (side, x) in SIDES.into_iter().enumerate() {
            let (leg, arm) = (part::LEGS[side], part::ARMS[side]);
            let knee = angles(self.soles[side] * Vec3::Z) * (pelvis * vec3(0.0, 1.0, 0.3));
            let [thigh, shin] =
                reach(self.feet[side] - joints[leg].origin, [LEG_BONE; 2], knee, 1.0);
            let foot = angles(self.soles[side]);
            // Toes stay flat on the ground under a lifted heel.
            let toes =
                angles(self.soles[side].with_x(self.soles[side].x.min(0.3 * self.soles[side].x)));
            rotations[leg..leg + 4].copy_from_slice(&[thigh, shin, foot, toes]);

            let elbow = chest * vec3(0.35 * x, -0.85, -0.35);
            let wrist = self.hands[side] + self.shift - joints[arm].origin;
            let [upper, fore] = reach(wrist, PERSON.arm_bones, elbow, -1.0);
            let (aim, straight) = (self.aims[side], fore * Vec3::Y);
            let aim = (aim + straight * (1.0 - aim.length()).max(0.0)).normalize_or(straight);
            let hand = Quat::from_rotation_arc(straight, aim) * fore;
            rotations[arm..arm + 3].copy_from_slice(&[upper, fore, hand]);
        }
        rotations
    }
}

/// The rotation for angles in degrees: bend forwards, lean right, turn left.
pub(crate) fn angles(degrees: Vec3) -> Quat {
    let radians = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::ZXY, radians.z, -radians.x, radians.y)
}

/// The rotations of two hanging bones that end as near to `target` as they can, with their joint
/// towards `joint`. `front` is 1 if the joint points to the limb's own front, and -1 if to its back.
fn reach(target: Vec3, [upper, lower]: [f32; 2], joint: Vec3, front: f32) -> [Quat; 2] {
    let (along, distance) = target.normalize_and_length();
    let distance = distance.clamp(0.25 * (upper + lower), 0.999 * (upper + lower));
    let out = joint.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
    let to_joint = (distance * distance + upper * upper - lower * lower) / (2.0 * distance);
    let middle = along * to_joint + out * (upper * upper - to_joint * to_joint).max(0.0).sqrt();
    let hinge = along.cross(out) * front;
    [middle, along * distance - middle].map(|bone| {
        let up = -bone.normalize();
        Quat::from_mat3(&Mat3::from_cols(hinge, up.cross(hinge), up)).normalize()
    })
}

impl Rig {
    pub(crate) fn frames(&self, pose: &Pose) -> Vec<Frame> {
        let frames = self.assemble(pose.shift, &pose.rotations());
        self.parts.iter().map(|&part| frames[part]).collect()
    }

    /// A clip through poses, each at its frame.
    pub(crate) fn clip(&self, keys: &[(usize, Pose)]) -> Clip {
        let last = keys[keys.len() - 1].0;
        Clip::once(last + 1, |share| self.frames(&Pose::at(keys, share * last as f32)))
    }

    fn assemble(&self, shift: Vec3, rotations: &[Quat; part::COUNT]) -> [Frame; part::COUNT] {
        let mut frames = rotations.map(|rotation| Frame { origin: Vec3::ZERO, rotation });
        frames[part::PELVIS].origin = (Vec3::Z * HIP_HEIGHT + shift) * self.legs;
        let mut join =
            |child: usize, parent: usize, at| frames[child].origin = frames[parent].to_parent(at);
        join(part::CHEST, part::PELVIS, Vec3::Z * self.waist);
        join(part::HEAD, part::CHEST, self.neck);
        for (side, x) in SIDES.into_iter().enumerate() {
            let (leg, arm) = (part::LEGS[side], part::ARMS[side]);
            join(leg, part::PELVIS, Vec3::X * x * self.hip);
            join(leg + 1, leg, Vec3::NEG_Z * LEG_BONE * self.legs);
            join(leg + 2, leg + 1, Vec3::NEG_Z * LEG_BONE * self.legs);
            join(leg + 3, leg + 2, INSTEP * self.legs);
            join(arm, part::CHEST, self.shoulder * vec3(x, 1.0, 1.0));
            join(arm + 1, arm, Vec3::NEG_Z * self.arm_bones[0]);
            join(arm + 2, arm + 1, Vec3::NEG_Z * self.arm_bones[1]);
        }
        frames
    }
}
