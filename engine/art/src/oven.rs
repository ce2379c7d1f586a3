//! Bakes strips of frames in the background.

use std::collections::VecDeque;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::{Arc, Mutex, mpsc};

use bartizan_rules::api::art::Model;
use xxhash_rust::xxh3::xxh3_64;

use crate::clips::{self, Clips};
use crate::{Frame, PictureError, SheetId, bake, rig};

/// Frames in one round of an animation.
const FRAMES: u32 = 10;
/// The heading of a model's first facing: towards the screen's lower right.
pub(crate) const FIRST_HEADING: f32 = FRAC_PI_2;

/// The frames of one animation in one direction, which are baked together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct StripId {
    pub(crate) sheet: SheetId,
    /// A place in the sheet's `animations`.
    pub(crate) animation: usize,
    pub(crate) facing: u32,
}

/// What a sheet's frames are made from.
#[derive(Debug)]
pub(crate) enum Recipe {
    Model(Model),
    Clips(Clips),
}

pub(crate) struct Baked {
    pub(crate) id: StripId,
    pub(crate) frames: Vec<Frame>,
    /// Why the frames are only a placeholder.
    pub(crate) error: Option<PictureError>,
}

pub(crate) struct Job {
    pub(crate) id: StripId,
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) animation: String,
}

pub(crate) struct Oven {
    waiting: Arc<Mutex<VecDeque<Job>>>,
    sender: mpsc::Sender<Baked>,
    pub(crate) baked: mpsc::Receiver<Baked>,
}

impl Default for Oven {
    fn default() -> Self {
        let (sender, baked) = mpsc::channel();
        Self { waiting: Arc::default(), sender, baked }
    }
}

impl Oven {
    pub(crate) fn start(&self, job: Job) {
        let Ok(mut waiting) = self.waiting.lock() else { return };
        // Animations are small and their lack is seen at once, so they go ahead of buildings.
        if job.id.animation == 0 {
            waiting.push_back(job)
        } else {
            waiting.push_front(job)
        }
        let (waiting, sender) = (Arc::downgrade(&self.waiting), self.sender.clone());
        rayon::spawn(move || {
            // Once the oven is gone, nobody wants the frames.
            let next = waiting.upgrade().and_then(|waiting| waiting.lock().ok()?.pop_front());
            if let Some(job) = next {
                sender.send(job.run()).ok();
            }
        });
    }
}

impl Job {
    fn run(self) -> Baked {
        let Self { id, recipe, animation } = self;
        let (mut frames, error) = match &*recipe {
            Recipe::Model(model) => (bake_strip(model, &animation, id.facing), None),
            Recipe::Clips(clips) => match clips.strip(&animation, id.facing) {
                Ok(frames) => (frames, None),
                Err(error) => (vec![clips::placeholder()], Some(error)),
            },
        };
        for (index, frame) in (0..).zip(&mut frames) {
            let name = [id.sheet.0, id.animation as u64, id.facing.into(), index];
            frame.key = xxh3_64(name.map(u64::to_le_bytes).as_flattened());
        }
        Baked { id, frames, error }
    }
}

fn bake_strip(model: &Model, animation: &str, facing: u32) -> Vec<Frame> {
    let frames = if rig::moves_in(model, animation) { FRAMES } else { 1 };
    let heading = FIRST_HEADING + TAU * facing as f32 / model.facings.max(1) as f32;
    let bake = |index| bake::bake(&rig::pose(model, animation, (index, frames), heading), frames);
    (0..frames).map(bake).collect()
}
