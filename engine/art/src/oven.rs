//! Bakes strips of frames in the background.

use std::collections::VecDeque;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::{Arc, LazyLock, Mutex, mpsc};

use bartizan_platform::{Errand, IS_BROWSER, send_out};
use bartizan_rules::api::art::Model;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::clips::{self, Clips};
use crate::errand::{Request, serve};
use crate::shelf::{self, Shelf};
use crate::{Frame, PictureError, SheetId, bake, rig};

/// Frames in one round of an animation.
const FRAMES: u32 = 10;
/// The heading of a model's first facing: towards the screen's lower right.
pub(crate) const FIRST_HEADING: f32 = FRAC_PI_2;

/// The animation that is only the first frame of standing. No object can have this name.
pub(crate) const SKETCH: &str = "";

/// Threads of its own: a tick that uses the common ones must never wait behind a bake.
static BAKERS: LazyLock<Option<rayon::ThreadPool>> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().thread_name(|_| "oven".into()).build().ok());

fn in_background(work: impl FnOnce() + Send + 'static) {
    match &*BAKERS {
        Some(bakers) => bakers.spawn(work),
        None => work(),
    }
}

/// The frames of one animation in one direction, which are baked together.
#[derive(Clone, Copy)]
pub(crate) struct StripId {
    pub(crate) sheet: SheetId,
    /// A place in the sheet's `animations`.
    pub(crate) animation: usize,
    pub(crate) facing: u32,
}

/// What a sheet's frames are made from.
#[derive(Debug)]
pub(crate) enum Recipe {
    Model(Box<Model>),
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
    /// Of the recipe.
    pub(crate) digest: u64,
    pub(crate) animation: String,
}

pub(crate) struct Oven {
    pub(crate) shelf: Option<Shelf>,
    waiting: Arc<Mutex<VecDeque<Job>>>,
    sender: mpsc::Sender<Baked>,
    pub(crate) baked: mpsc::Receiver<Baked>,
}

impl Default for Oven {
    fn default() -> Self {
        let (sender, baked) = mpsc::channel();
        Self { shelf: None, waiting: Arc::default(), sender, baked }
    }
}

impl Oven {
    /// What is `urgent` has nothing to stand in for it, and goes first.
    pub(crate) fn start(&self, job: Job, urgent: bool) {
        if let Ok(mut waiting) = self.waiting.lock() {
            if urgent { waiting.push_front(job) } else { waiting.push_back(job) }
        }
        let (waiting, sender) = (Arc::downgrade(&self.waiting), self.sender.clone());
        let shelf = self.shelf.clone();
        // Once the oven is gone, nobody wants the frames.
        let next = move || waiting.upgrade().and_then(|waiting| waiting.lock().ok()?.pop_front());
        if IS_BROWSER {
            send_out(move || next()?.errand(shelf, sender));
        } else {
            in_background(move || drop(next().map(|job| sender.send(job.run(shelf.as_ref())))));
        }
    }
}

fn digest_of(numbers: [u64; 3]) -> u64 {
    xxh3_64(numbers.map(u64::to_le_bytes).as_flattened())
}

impl Job {
    fn key(&self) -> u64 {
        digest_of([self.digest, self.id.animation as u64, self.id.facing.into()])
    }

    fn done(&self, frames: Vec<Frame>, error: Option<PictureError>) -> Baked {
        let named = |(index, frame)| Frame { key: digest_of([self.key(), index, 0]), ..frame };
        Baked { id: self.id, frames: (0..).zip(frames).map(named).collect(), error }
    }

    /// The frames, if they take no baking; or else the model to bake.
    fn fetch(&self, shelf: Option<&Shelf>) -> Result<Baked, &Model> {
        Ok(match &*self.recipe {
            Recipe::Model(model) => {
                self.done(shelf.and_then(|shelf| shelf.read(self.key())).ok_or(&**model)?, None)
            }
            Recipe::Clips(clips) => match clips.strip(&self.animation, self.id.facing) {
                Ok(frames) => self.done(frames, None),
                Err(error) => self.done(vec![clips::placeholder()], Some(error)),
            },
        })
    }

    fn run(self, shelf: Option<&Shelf>) -> Baked {
        self.fetch(shelf).unwrap_or_else(|model| {
            let frames = bake_strip(model, &self.animation, self.id.facing);
            shelf.iter().for_each(|shelf| shelf.write(self.key(), &shelf::pack(&frames)));
            self.done(frames, None)
        })
    }

    /// The same, where any baking is left to a worker.
    fn errand(self, shelf: Option<Shelf>, sender: mpsc::Sender<Baked>) -> Option<Errand> {
        let model = match self.fetch(shelf.as_ref()) {
            Ok(baked) => return sender.send(baked).ok().and(None),
            Err(model) => model.clone().into(),
        };
        let request =
            Request::Strip { model, animation: self.animation.clone(), facing: self.id.facing };
        let then = Box::new(move |answer: Vec<u8>| {
            shelf.iter().for_each(|shelf| shelf.write(self.key(), &answer));
            let frames = shelf::unpack(&answer).unwrap_or_else(|| vec![clips::placeholder()]);
            sender.send(self.done(frames, None)).ok();
        });
        Some(Errand { serve, request: request.encode(), then })
    }
}

pub(crate) fn bake_strip(model: &Model, animation: &str, facing: u32) -> Vec<Frame> {
    let frames = if rig::moves_in(model, animation) { FRAMES } else { 1 };
    let animation = if animation == SKETCH { rig::STAND } else { animation };
    let heading = FIRST_HEADING + TAU * facing as f32 / model.facings.max(1) as f32;
    let bake = |index| bake::bake(&rig::pose(model, animation, (index, frames), heading), frames);
    (0..frames).into_par_iter().map(bake).collect()
}
