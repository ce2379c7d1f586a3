//! The cache of baked frames, and the background work that fills it.

use std::collections::{HashMap, HashSet};
use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::{Arc, mpsc};

use bartizan_rules::api::art::{Model, Sprite};
use xxhash_rust::xxh3::xxh3_64;

use crate::rig::{self, STAND};
use crate::{Frame, bake};

/// Frames in one round of an animation.
const FRAMES: u32 = 10;
/// Beyond this many bytes of frames, those not used lately are dropped.
const BUDGET: usize = 512 << 20;
/// The heading of a model's first facing: towards the screen's lower right.
const FIRST_HEADING: f32 = FRAC_PI_2;

/// Names a sprite by its content: equal sprites share frames, whatever rules they came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SheetId(u64);

/// Which frame of a sheet is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Look<'a> {
    /// The last component of an `Animation`'s name, such as `Walk`.
    pub animation: &'a str,
    /// Radians from the map's x axis towards its y axis.
    pub heading: f32,
    /// How far through the animation, from 0 to 1.
    pub phase: f32,
}

impl Look<'_> {
    /// Standing, and facing the screen's lower right.
    pub const STILL: Look<'static> = Look { animation: STAND, heading: FIRST_HEADING, phase: 0.0 };
}

/// The frames of one animation in one direction, which are baked together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StripId {
    sheet: SheetId,
    /// A place in the sheet's `animations`.
    animation: usize,
    facing: u32,
}

struct Sheet {
    model: Arc<Model>,
    /// `Stand`, then every other animation that the model has poses for.
    animations: Vec<String>,
    /// The strip to show while another bakes.
    last_shown: Option<StripId>,
}

struct Strip {
    frames: Vec<Frame>,
    /// The library's `clock` when it was last asked for.
    used: u64,
}

/// Hands out frames without ever waiting for one to be baked.
pub struct Library {
    sheets: HashMap<SheetId, Sheet>,
    strips: HashMap<StripId, Strip>,
    baking: HashSet<StripId>,
    sender: mpsc::Sender<(StripId, Vec<Frame>)>,
    baked: mpsc::Receiver<(StripId, Vec<Frame>)>,
    bytes: usize,
    clock: u64,
}

impl Default for Library {
    fn default() -> Self {
        let (sender, baked) = mpsc::channel();
        let (sheets, strips, baking) = Default::default();
        Self { sheets, strips, baking, sender, baked, bytes: 0, clock: 0 }
    }
}

impl Library {
    /// Makes a sprite known. Nothing is baked until it is asked for.
    pub fn add(&mut self, sprite: &Sprite) -> SheetId {
        let Sprite::Model(model) = sprite;
        // The debug text holds every field, so it cannot miss one that is added later.
        let id = SheetId(xxh3_64(format!("{model:?}").as_bytes()));
        self.sheets.entry(id).or_insert_with(|| {
            let animations = rig::animations(model);
            Sheet { model: Arc::new(model.clone()), animations, last_shown: None }
        });
        id
    }

    /// Whether a sheet has poses for an animation.
    pub fn plays(&self, sheet: SheetId, animation: &str) -> bool {
        self.sheets
            .get(&sheet)
            .is_some_and(|sheet| sheet.animations.iter().any(|name| name == animation))
    }

    /// The tiles of ground that one round of a sheet's walk covers.
    pub fn stride(&self, sheet: SheetId) -> f32 {
        self.sheets.get(&sheet).map_or(1.0, |sheet| sheet.model.stride)
    }

    /// Whether a sheet lies on the ground, under whatever walks over it.
    pub fn is_flat(&self, sheet: SheetId) -> bool {
        self.sheets.get(&sheet).is_some_and(|sheet| sheet.model.flat)
    }

    /// The frame for `look`. If that is not baked yet, this starts baking it and gives the
    /// nearest that is: the sheet standing, or as it was last shown, or nothing.
    pub fn frame(&mut self, id: SheetId, look: Look<'_>) -> Option<&Frame> {
        let sheet = self.sheets.get_mut(&id)?;
        let animation = sheet.animations.iter().position(|name| name == look.animation);
        let facings = sheet.model.facings.max(1);
        let turns = (look.heading - FIRST_HEADING) / TAU;
        let facing = (turns * facings as f32).round().rem_euclid(facings as f32) as u32;
        let wanted = StripId { sheet: id, animation: animation.unwrap_or(0), facing };

        let shown = if self.strips.contains_key(&wanted) {
            wanted
        } else {
            if self.baking.insert(wanted) {
                let (model, sender) = (Arc::clone(&sheet.model), self.sender.clone());
                let animation = sheet.animations[wanted.animation].clone();
                rayon::spawn(move || {
                    // The library may be gone by now, and then nobody wants the frames.
                    sender.send((wanted, bake_strip(wanted, &model, &animation))).ok();
                });
            }
            let standing = Some(StripId { animation: 0, ..wanted });
            standing.filter(|strip| self.strips.contains_key(strip)).or(sheet.last_shown)?
        };
        sheet.last_shown = Some(shown);
        let strip = self.strips.get_mut(&shown)?;
        strip.used = self.clock;
        let phase = if shown == wanted && animation.is_some() { look.phase } else { 0.0 };
        let index = (phase * strip.frames.len() as f32) as usize;
        strip.frames.get(index).or(strip.frames.last())
    }

    /// Whether any frame that was asked for is still being baked.
    pub fn is_baking(&self) -> bool {
        !self.baking.is_empty()
    }

    /// Takes in what has been baked. Call it once for each picture drawn.
    pub fn update(&mut self) {
        while let Ok((id, frames)) = self.baked.try_recv() {
            self.keep(id, frames);
        }
        if self.bytes > BUDGET {
            self.strips.retain(|_, strip| strip.used == self.clock);
            self.bytes = self.strips.values().flat_map(|s| &s.frames).map(Frame::bytes).sum();
        }
        self.clock += 1;
    }

    /// Waits until every frame that was asked for is baked.
    pub fn finish(&mut self) {
        while self.is_baking()
            && let Ok((id, frames)) = self.baked.recv()
        {
            self.keep(id, frames);
        }
    }

    fn keep(&mut self, id: StripId, frames: Vec<Frame>) {
        self.baking.remove(&id);
        self.bytes += frames.iter().map(Frame::bytes).sum::<usize>();
        self.strips.insert(id, Strip { frames, used: self.clock });
    }
}

fn bake_strip(id: StripId, model: &Model, animation: &str) -> Vec<Frame> {
    let frames = if rig::moves_in(model, animation) { FRAMES } else { 1 };
    let heading = FIRST_HEADING + TAU * id.facing as f32 / model.facings.max(1) as f32;
    let bake = |index: u32| {
        let name = [id.sheet.0, id.animation as u64, id.facing.into(), index.into()];
        let key = xxh3_64(name.map(u64::to_le_bytes).as_flattened());
        Frame { key, ..bake::bake(&rig::pose(model, animation, (index, frames), heading), frames) }
    };
    (0..frames).map(bake).collect()
}
