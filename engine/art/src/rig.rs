//! Turns a declared model, at one moment of one animation, into a flat list of solids.

use bartizan_rules::api::ObjectName;
use bartizan_rules::api::art::{Arrangement, Joint, Likeness, Material, Model, Part, Pose, Shape};
use bartizan_rules::api::art::{Style, Track, Trappings, Vector};
use glam::{Affine3A, EulerRot, Quat, Vec3};

use crate::noise;
use crate::solid::{Form, Solid};

/// The most copies of shapes and included models that one model may have; the rest are left out.
const MOST_PARTS: usize = 4096;
/// A thinner shape is this thin, so that its space can be inverted.
const THINNEST: f32 = 0.002;

/// The animation that others fall back on.
pub(crate) const STAND: &str = "Stand";

/// The poses of `model` and of every model in it.
fn all_poses(model: &Model) -> Vec<&Pose> {
    let inner = model.parts.iter().flat_map(|part| match part {
        Part::Model(inner) => all_poses(inner),
        _ => Vec::new(),
    });
    model.poses.iter().chain(inner).collect()
}

/// The animations that the parts of `model` are shown in alone.
fn all_showings(model: &Model) -> Vec<&ObjectName> {
    let showings = model.parts.iter().flat_map(|part| match part {
        Part::Model(inner) => inner.arrangement.shown.iter().chain(all_showings(inner)).collect(),
        Part::Cuboid(it) | Part::Cylinder(it) | Part::Sphere(it) | Part::Roof(it) => {
            Vec::from_iter(&it.arrangement.shown)
        }
    });
    showings.collect()
}

/// `model` with only what decides its pictures, in the materials of `style`.
pub(crate) fn dressed(mut model: Model, style: Option<&Style>) -> Model {
    model.trappings = Trappings::default();
    let parts = model.parts.into_iter().map(|mut part| {
        match &mut part {
            Part::Model(inner) => *inner = dressed(inner.clone(), style),
            Part::Cuboid(it) | Part::Cylinder(it) | Part::Sphere(it) | Part::Roof(it) => {
                let Material { colour, pattern, .. } = it.material;
                let other = style.and_then(|it| it.materials.get(&Likeness { colour, pattern }));
                it.material = other.unwrap_or(&it.material).clone();
            }
        }
        part
    });
    Model { parts: parts.collect(), ..model }
}

/// `Stand`, then every other animation that `model` has a pose or a part for.
pub(crate) fn animations(model: &Model) -> Vec<String> {
    let mut names = vec![STAND.to_owned()];
    let posed = all_poses(model).into_iter().flat_map(|pose| &pose.during);
    for animation in posed.chain(all_showings(model)) {
        if !names.iter().any(|name| name == animation.short()) {
            names.push(animation.short().to_owned());
        }
    }
    names
}

/// Whether the frames of `animation` differ from each other.
pub(crate) fn moves_in(model: &Model, animation: &str) -> bool {
    all_poses(model).into_iter().filter(|pose| is_during(pose, animation)).any(|pose| {
        let tracks = [&pose.roll, &pose.pitch, &pose.yaw, &pose.push, &pose.lift, &pose.grow];
        tracks.iter().any(|track| track.keys().len() > 1)
    })
}

fn is_during(pose: &Pose, animation: &str) -> bool {
    pose.during.iter().any(|name| name.short() == animation)
}

/// The solids of `model` in frame `frame` of `frames`, turned by `heading` radians from the map's
/// x axis towards its y axis.
pub(crate) fn pose<'a>(
    model: &'a Model,
    animation: &'a str,
    (frame, frames): (u32, u32),
    heading: f32,
) -> Vec<Solid<'a>> {
    let mut rig = Rig { animation, frame, frames, solids: Vec::new(), parts_left: MOST_PARTS };
    let turned = Affine3A::from_rotation_z(heading);
    rig.each_copy(&model.arrangement, &[], turned, 0, |rig, place, seed| {
        rig.add_model(model, place, seed);
    });
    rig.solids
}

struct Rig<'a> {
    animation: &'a str,
    frame: u32,
    frames: u32,
    solids: Vec<Solid<'a>>,
    parts_left: usize,
}

fn vec3(vector: Vector) -> Vec3 {
    Vec3::from(vector.0)
}

/// Roll to the right, then pitch forward, then turn to the right, in degrees.
fn rotation(degrees: Vec3) -> Quat {
    let [roll, pitch, yaw] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, yaw, pitch, -roll)
}

impl<'a> Rig<'a> {
    fn add_model(&mut self, model: &'a Model, place: Affine3A, seed: u32) {
        let poses: Vec<_> = model.poses.iter().filter(|p| is_during(p, self.animation)).collect();
        let place = place * self.motion(&poses, None);
        for (index, part) in (0..).zip(&model.parts) {
            let seed = noise::mix(seed, index);
            let (shape, form) = match part {
                Part::Cuboid(s) => (s, Form::Prism { top_x: s.taper, top_y: s.taper }),
                Part::Roof(s) => (s, Form::Prism { top_x: s.taper, top_y: 0.0 }),
                Part::Cylinder(s) => (s, Form::Frustum { top: s.taper }),
                Part::Sphere(s) => (s, Form::Ball),
                Part::Model(inner) => {
                    self.each_copy(&inner.arrangement, &poses, place, seed, |rig, place, seed| {
                        rig.add_model(inner, place, seed);
                    });
                    continue;
                }
            };
            self.each_copy(&shape.arrangement, &poses, place, seed, |rig, place, seed| {
                rig.add_shape(shape, form, place, seed);
            });
        }
    }

    fn add_shape(&mut self, shape: &'a Shape, form: Form, place: Affine3A, seed: u32) {
        let mut size = vec3(shape.size).abs();
        let mut stance = Affine3A::IDENTITY;
        if let Some(to) = shape.to {
            let reach = vec3(to) - vec3(shape.arrangement.at);
            size.z = reach.length();
            stance =
                Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Z, reach.normalize_or(Vec3::Z)));
        } else if matches!(form, Form::Ball) {
            stance = Affine3A::from_translation(Vec3::NEG_Z * size.z / 2.0);
        }
        let size = size.max(Vec3::splat(THINNEST));
        let place = place * stance * Affine3A::from_scale(size);
        // Scales multiply down a chain of models, and may leave what a float can hold.
        if (1e-12..1e9).contains(&place.matrix3.determinant().abs()) && place.is_finite() {
            let material = &shape.material;
            self.solids.push(Solid { form, place, size: size.into(), material, seed });
        }
    }

    /// Calls `add` with the place and seed of every copy that `arrangement` asks for.
    fn each_copy(
        &mut self,
        arrangement: &Arrangement,
        poses: &[&Pose],
        outer: Affine3A,
        seed: u32,
        mut add: impl FnMut(&mut Self, Affine3A, u32),
    ) {
        let names = |list: &[ObjectName]| list.iter().any(|name| name.short() == self.animation);
        if names(&arrangement.hidden) || !arrangement.shown.is_empty() && !names(&arrangement.shown)
        {
            return;
        }
        let joint = arrangement.joint.as_ref();
        let mut sides = vec![outer * self.chain(poses, joint)];
        if arrangement.mirror {
            let flip = Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0));
            let opposite = joint.map(|joint| joint.opposite.as_deref().unwrap_or(joint));
            sides.push(outer * self.chain(poses, opposite) * flip);
        }
        let mut seed = seed;
        for side in sides {
            for spoke in 0..arrangement.around {
                let angle = std::f32::consts::TAU * spoke as f32 / arrangement.around as f32;
                for copy in 0..arrangement.copies {
                    let Some(left) = self.parts_left.checked_sub(1) else {
                        return;
                    };
                    self.parts_left = left;
                    seed = noise::mix(seed, 1);
                    let place = Affine3A::from_rotation_z(angle) * placed(arrangement, copy, seed);
                    add(self, side * place, seed);
                }
            }
        }
    }

    /// The motion of `joint` and of all that carry it.
    fn chain(&self, poses: &[&Pose], joint: Option<&Joint>) -> Affine3A {
        std::iter::successors(joint, |joint| joint.parent.as_deref())
            .fold(Affine3A::IDENTITY, |inner, joint| self.motion(poses, Some(joint)) * inner)
    }

    /// The sum of the poses that move `joint`.
    fn motion(&self, poses: &[&Pose], joint: Option<&Joint>) -> Affine3A {
        let (mut degrees, mut shift, mut scale) = (Vec3::ZERO, Vec3::ZERO, Vec3::ONE);
        for pose in poses.iter().filter(|pose| name(pose.moves.as_ref()) == name(joint)) {
            let now = |track| self.sample(track, pose.loops);
            degrees += Vec3::new(now(&pose.roll), now(&pose.pitch), now(&pose.yaw));
            shift += Vec3::new(now(&pose.push), 0.0, now(&pose.lift));
            scale *= now(&pose.grow);
        }
        let pivot = joint.map_or(Vec3::ZERO, |joint| vec3(joint.pivot));
        Affine3A::from_scale_rotation_translation(scale, rotation(degrees), pivot + shift)
            * Affine3A::from_translation(-pivot)
    }

    fn sample(&self, track: &Track, loops: bool) -> f32 {
        let keys = track.keys();
        let time = if loops {
            self.frame as f32 / self.frames as f32 * keys.len() as f32
        } else {
            self.frame as f32 / (self.frames - 1).max(1) as f32 * (keys.len() - 1) as f32
        };
        let [from, to] = [0, 1].map(|next| keys[(time as usize + next) % keys.len()]);
        from + (to - from) * (0.5 - 0.5 * (time.fract() * std::f32::consts::PI).cos())
    }
}

fn name(joint: Option<&Joint>) -> Option<&str> {
    joint.map(|joint| joint.object.as_str())
}

/// Where copy number `copy` of a row stands.
fn placed(arrangement: &Arrangement, copy: u32, seed: u32) -> Affine3A {
    let mut at = vec3(arrangement.at) + vec3(arrangement.step) * copy as f32;
    let (mut turn, mut scale) = (vec3(arrangement.turn), arrangement.scale);
    let scatter = vec3(arrangement.scatter);
    if scatter != Vec3::ZERO {
        at += Vec3::from(noise::vector(seed)).clamp_length_max(1.0) * scatter;
        let chance = noise::vector(noise::mix(seed, 2));
        turn.z += chance.x * 180.0;
        scale *= 1.0 + chance.y * 0.25;
    }
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation(turn), at)
}
