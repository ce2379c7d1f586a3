//! The cache of baked frames.

use std::collections::{HashMap, HashSet};
use std::f32::consts::{FRAC_PI_4, TAU};
use std::sync::Arc;

use bartizan_rules::Rules;
use bartizan_rules::api::art::Sprite;
use bartizan_rules::api::media::FileName;
use xxhash_rust::xxh3::xxh3_64;

use crate::clips::Clips;
use crate::oven::{Baked, FIRST_HEADING, Job, Oven, Recipe, StripId};
use crate::rig::{self, STAND};
use crate::{Frame, PictureError};

/// Beyond this many bytes of frames, those not used lately are dropped.
const BUDGET: usize = 512 << 20;
/// The heading of a picture's first row: towards the bottom of the screen.
const FIRST_ROW: f32 = 3.0 * FRAC_PI_4;

/// Names a sprite by its content: equal sprites share frames, whatever rules they came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SheetId(pub(crate) u64);

/// Which frame of a sheet is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Look<'a> {
    /// The last component of an `Animation`'s name, such as `Walk`.
    pub animation: &'a str,
    /// Radians from the map's x axis towards its y axis.
    pub heading: f32,
    /// How far through the animation, from 0 to 1.
    pub phase: f32,
    /// The facing of a sheet of clips to show, whatever the heading and the sheet say.
    pub facing: Option<u32>,
}

impl Look<'_> {
    /// Standing, and facing the screen's lower right.
    pub const STILL: Look<'static> =
        Look { animation: STAND, heading: FIRST_HEADING, phase: 0.0, facing: None };
}

struct Sheet {
    recipe: Arc<Recipe>,
    facings: u32,
    flat: bool,
    /// `Stand`, then every other animation that it has poses or clips for.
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
#[derive(Default)]
pub struct Library {
    sheets: HashMap<SheetId, Sheet>,
    strips: HashMap<StripId, Strip>,
    baking: HashSet<StripId>,
    oven: Oven,
    bytes: usize,
    clock: u64,
    /// Every error so far, and those that nobody has been told of.
    errors: (HashSet<PictureError>, Vec<PictureError>),
}

impl Library {
    /// Makes a sprite known. Nothing is baked until it is asked for.
    pub fn add(&mut self, rules: &Rules, sprite: &Sprite) -> SheetId {
        self.add_recipe(match sprite {
            Sprite::Model(model) => Recipe::Model(model.clone()),
            Sprite::Sheet(sheet) => Recipe::Clips(Clips::new(rules, sheet)),
        })
    }

    /// Makes a picture known, as a sheet of one frame.
    pub fn add_picture(&mut self, rules: &Rules, image: &FileName) -> SheetId {
        self.add_recipe(Recipe::Clips(Clips::still(rules, image)))
    }

    fn add_recipe(&mut self, recipe: Recipe) -> SheetId {
        // The debug text holds every field, so it cannot miss one that is added later.
        let id = SheetId(xxh3_64(format!("{recipe:?}").as_bytes()));
        self.sheets.entry(id).or_insert_with(|| {
            let (animations, facings, flat) = match &recipe {
                Recipe::Model(model) => (rig::animations(model), model.facings, model.flat),
                Recipe::Clips(clips) => (clips.animations(), clips.facings(), clips.flat),
            };
            let (recipe, facings) = (Arc::new(recipe), facings.max(1));
            Sheet { recipe, animations, facings, flat, last_shown: None }
        });
        id
    }

    /// Whether a sheet has poses or clips for an animation.
    pub fn plays(&self, sheet: SheetId, animation: &str) -> bool {
        self.sheets
            .get(&sheet)
            .is_some_and(|sheet| sheet.animations.iter().any(|name| name == animation))
    }

    /// The tiles of ground that one round of a sheet's walk covers.
    pub fn stride(&self, sheet: SheetId) -> f32 {
        match self.sheets.get(&sheet).map(|sheet| &*sheet.recipe) {
            Some(Recipe::Model(model)) => model.stride,
            _ => 1.0,
        }
    }

    /// The seconds that one round of an animation takes, if the sheet sets its own pace.
    pub fn time(&self, sheet: SheetId, animation: &str) -> Option<f32> {
        match &*self.sheets.get(&sheet)?.recipe {
            Recipe::Clips(clips) => clips.time(animation),
            Recipe::Model(_) => None,
        }
    }

    /// Whether a sheet lies on the ground, under whatever walks over it.
    pub fn is_flat(&self, sheet: SheetId) -> bool {
        self.sheets.get(&sheet).is_some_and(|sheet| sheet.flat)
    }

    /// The frame for `look`. If that is not baked yet, this starts baking it and gives the
    /// nearest that is: the sheet standing, or as it was last shown, or nothing.
    pub fn frame(&mut self, id: SheetId, look: Look<'_>) -> Option<&Frame> {
        let sheet = self.sheets.get_mut(&id)?;
        let animation = sheet.animations.iter().position(|name| name == look.animation);
        let facings = sheet.facings as f32;
        let from =
            |first: f32| ((look.heading - first) / TAU * facings).round().rem_euclid(facings);
        let facing = match &*sheet.recipe {
            Recipe::Model(_) => from(FIRST_HEADING) as u32,
            Recipe::Clips(clips) => {
                look.facing.or(clips.facing).map_or(from(FIRST_ROW) as u32, |it| it % sheet.facings)
            }
        };
        let wanted = StripId { sheet: id, animation: animation.unwrap_or(0), facing };

        let shown = if self.strips.contains_key(&wanted) {
            wanted
        } else {
            if self.baking.insert(wanted) {
                let animation = sheet.animations[wanted.animation].clone();
                self.oven.start(Job { id: wanted, recipe: Arc::clone(&sheet.recipe), animation });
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
        while let Ok(baked) = self.oven.baked.try_recv() {
            self.keep(baked);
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
            && let Ok(baked) = self.oven.baked.recv()
        {
            self.keep(baked);
        }
    }

    /// The pictures that a placeholder has had to stand in for. Each is given once.
    pub fn take_errors(&mut self) -> Vec<PictureError> {
        std::mem::take(&mut self.errors.1)
    }

    fn keep(&mut self, Baked { id, frames, error }: Baked) {
        let (known, untold) = &mut self.errors;
        untold.extend(error.filter(|error| known.insert(error.clone())));
        self.baking.remove(&id);
        self.bytes += frames.iter().map(Frame::bytes).sum::<usize>();
        self.strips.insert(id, Strip { frames, used: self.clock });
    }
}
