//! The cache of baked frames.

use std::collections::{HashMap, HashSet};
use std::f32::consts::{FRAC_PI_4, TAU};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use bartizan_platform::Task;
use bartizan_rules::Rules;
use bartizan_rules::api::art::{Sprite, Style};
use bartizan_rules::api::media::FileName;
use xxhash_rust::xxh3::xxh3_64;

use crate::clips::Clips;
use crate::oven::{Baked, FIRST_HEADING, Job, Oven, Recipe, SKETCH, StripId};
use crate::rig::{self, STAND};
use crate::shelf::Shelf;
use crate::{Frame, PictureError};

/// Beyond this many bytes of frames, those not used lately are dropped.
const BUDGET: usize = 512 << 20;
/// The heading of a picture's first row: towards the bottom of the screen.
const FIRST_ROW: f32 = 3.0 * FRAC_PI_4;

/// A sprite in one [`Library`]. Equal sprites have one id, whatever rules they came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SheetId(u32);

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
    digest: u64,
    facings: u32,
    flat: bool,
    /// `Stand`, then every other animation that it has, each with its own time if it sets one.
    animations: Vec<(String, Option<f32>)>,
    /// Each facing of the first animation, then of the second, and so on.
    strips: Vec<Strip>,
    /// The strip to show while another bakes.
    last_shown: usize,
}

#[derive(Clone, Default)]
struct Strip {
    frames: Vec<Rc<Frame>>,
    ordered: bool,
    /// The library's `clock` when it was last shown.
    used: u64,
}

impl Sheet {
    fn animation(&self, name: &str) -> Option<usize> {
        self.animations.iter().position(|(known, _)| known == name)
    }

    fn facing(&self, look: Look<'_>) -> u32 {
        let from = |first: f32| {
            // Whole turns are added so that cutting off the fraction rounds.
            let turns = (look.heading - first) / TAU + 4.0;
            (turns * self.facings as f32 + 0.5) as u32
        };
        let facing = match &*self.recipe {
            Recipe::Model(_) => from(FIRST_HEADING),
            Recipe::Clips(clips) => look.facing.or(clips.facing).unwrap_or_else(|| from(FIRST_ROW)),
        };
        facing % self.facings
    }

    fn place(&self, animation: usize, facing: u32) -> usize {
        animation * self.facings as usize + facing as usize
    }
}

/// Hands out frames without ever waiting for one to be baked.
#[derive(Default)]
pub struct Library {
    sheets: Vec<Sheet>,
    by_digest: HashMap<u64, SheetId>,
    baking: usize,
    oven: Oven,
    bytes: usize,
    clock: u64,
    /// Every error so far, and those that nobody has been told of.
    errors: (HashSet<PictureError>, Vec<PictureError>),
}

impl Library {
    /// A library that keeps what it bakes in `folder`, and looks there first.
    pub fn cached_in(folder: PathBuf) -> Self {
        let (mut library, shelf) = (Self::default(), Shelf(folder));
        library.oven.shelf = Some(shelf.clone());
        Task::start(move || shelf.prune()).poll();
        library
    }

    /// Makes a sprite known. Nothing is baked until it is asked for.
    pub fn add(&mut self, rules: &Rules, sprite: &Sprite) -> SheetId {
        self.add_styled(rules, sprite, None)
    }

    /// The same, for a model in other materials.
    pub fn add_styled(&mut self, rules: &Rules, sprite: &Sprite, style: Option<&Style>) -> SheetId {
        self.add_recipe(match sprite {
            Sprite::Model(model) => Recipe::Model(Box::new(rig::dressed(model.clone(), style))),
            Sprite::Sheet(sheet) => Recipe::Clips(Clips::new(rules, sheet)),
        })
    }

    /// Makes a picture known, as a sheet of one frame whose anchor is its top left corner.
    pub fn add_picture(&mut self, rules: &Rules, image: &FileName) -> SheetId {
        self.add_recipe(Recipe::Clips(Clips::still(rules, image)))
    }

    fn add_recipe(&mut self, recipe: Recipe) -> SheetId {
        // The debug text holds every field, so it cannot miss one that is added later.
        let digest = xxh3_64(format!("{recipe:?}").as_bytes());
        *self.by_digest.entry(digest).or_insert_with(|| {
            let (names, facings, flat) = match &recipe {
                Recipe::Model(model) => {
                    let sketch = rig::moves_in(model, STAND).then(|| SKETCH.to_owned());
                    (
                        rig::animations(model).into_iter().chain(sketch).collect(),
                        model.facings,
                        model.flat,
                    )
                }
                Recipe::Clips(clips) => (clips.animations(), clips.facings(), clips.flat),
            };
            let timed = |name: String| match &recipe {
                Recipe::Clips(clips) => (name.clone(), clips.time(&name)),
                Recipe::Model(_) => (name, None),
            };
            let (animations, facings) =
                (Vec::from_iter(names.into_iter().map(timed)), facings.max(1));
            let strips = vec![Strip::default(); animations.len() * facings as usize];
            let recipe = Arc::new(recipe);
            self.sheets.push(Sheet {
                recipe,
                digest,
                animations,
                facings,
                flat,
                strips,
                last_shown: 0,
            });
            SheetId(self.sheets.len() as u32 - 1)
        })
    }

    fn sheet(&self, id: SheetId) -> Option<&Sheet> {
        self.sheets.get(id.0 as usize)
    }

    /// Whether a sheet has poses or clips for an animation.
    pub fn plays(&self, sheet: SheetId, animation: &str) -> bool {
        self.sheet(sheet).is_some_and(|sheet| sheet.animation(animation).is_some())
    }

    /// The tiles of ground that one round of a sheet's walk covers.
    pub fn stride(&self, sheet: SheetId) -> f32 {
        match self.sheet(sheet).map(|sheet| &*sheet.recipe) {
            Some(Recipe::Model(model)) => model.stride,
            _ => 1.0,
        }
    }

    /// The seconds that one round of an animation takes, if the sheet sets its own pace.
    pub fn time(&self, sheet: SheetId, animation: &str) -> Option<f32> {
        let sheet = self.sheet(sheet).filter(|it| matches!(*it.recipe, Recipe::Clips(_)))?;
        sheet.animations[sheet.animation(animation)?].1
    }

    /// Which of its facings a sheet shows for `look`.
    pub fn facing(&self, sheet: SheetId, look: Look<'_>) -> Option<u32> {
        Some(self.sheet(sheet)?.facing(look))
    }

    /// Whether a sheet lies on the ground, under whatever walks over it.
    pub fn is_flat(&self, sheet: SheetId) -> bool {
        self.sheet(sheet).is_some_and(|sheet| sheet.flat)
    }

    /// The frame for `look`. If that is not baked yet, this starts baking it and gives the
    /// nearest that is: the sheet standing, or as it was last shown, or nothing.
    #[inline]
    pub fn frame(&mut self, id: SheetId, look: Look<'_>) -> Option<&Rc<Frame>> {
        let sheet = self.sheets.get_mut(id.0 as usize)?;
        let (animation, facing) = (sheet.animation(look.animation), sheet.facing(look));
        let wanted = sheet.place(animation.unwrap_or(0), facing);
        let is_baked = |place: &usize| !sheet.strips[*place].frames.is_empty();
        let shown = [wanted, sheet.place(0, facing), sheet.last_shown].into_iter().find(is_baked);
        if !sheet.strips[wanted].ordered {
            let is_first = sheet.strips.iter().all(|strip| !strip.ordered);
            let first = sheet.animation(SKETCH).or(animation).filter(|_| is_first);
            for animation in first.into_iter().chain([animation.unwrap_or(0)]) {
                let place = sheet.place(animation, facing);
                if !std::mem::replace(&mut sheet.strips[place].ordered, true) {
                    let (recipe, name) =
                        (sheet.recipe.clone(), sheet.animations[animation].0.clone());
                    let job = Job {
                        id: StripId { sheet: id, animation, facing },
                        recipe,
                        digest: sheet.digest,
                        animation: name,
                    };
                    self.oven.start(job, is_first && first.is_none_or(|first| first == animation));
                    self.baking += 1;
                }
            }
        }
        sheet.last_shown = shown?;
        let strip = &mut sheet.strips[sheet.last_shown];
        strip.used = self.clock;
        let phase = if shown == Some(wanted) && animation.is_some() { look.phase } else { 0.0 };
        let index = (phase * strip.frames.len() as f32) as usize;
        strip.frames.get(index).or(strip.frames.last())
    }

    /// The frame for [`Look::STILL`], without the rest of its strip if that is slow to bake.
    pub fn still(&mut self, id: SheetId) -> Option<&Rc<Frame>> {
        let look = Look { animation: SKETCH, ..Look::STILL };
        self.frame(id, look)?;
        let sheet = self.sheet(id)?;
        sheet.strips[sheet.place(sheet.animation(SKETCH).unwrap_or(0), sheet.facing(look))]
            .frames
            .first()
    }

    /// Whether any frame that was asked for is still being baked.
    pub fn is_baking(&self) -> bool {
        self.baking > 0
    }

    /// Takes in what has been baked. Call it once for each picture drawn.
    pub fn update(&mut self) {
        while let Ok(baked) = self.oven.baked.try_recv() {
            self.keep(baked);
        }
        if self.bytes > BUDGET {
            let strips = self.sheets.iter_mut().flat_map(|sheet| &mut sheet.strips);
            let stale = strips.filter(|strip| strip.used != self.clock && !strip.frames.is_empty());
            let dropped: Vec<_> = stale.flat_map(|strip| std::mem::take(strip).frames).collect();
            self.bytes -= dropped.iter().map(|frame| frame.bytes()).sum::<usize>();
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
        self.baking -= 1;
        self.bytes += frames.iter().map(|frame| frame.bytes()).sum::<usize>();
        let sheet = &mut self.sheets[id.sheet.0 as usize];
        let place = sheet.place(id.animation, id.facing);
        sheet.strips[place] = Strip {
            frames: frames.into_iter().map(Rc::new).collect(),
            ordered: true,
            used: self.clock,
        };
        sheet.last_shown = place;
    }
}
