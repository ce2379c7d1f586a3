//! Times the client's frames, for the benchmarks.

use std::path::Path;
use std::time::{Duration, Instant};

use bartizan_art::Library;
use bartizan_render::Gpu;
use bartizan_runtime::Session;
use bartizan_sim::PlayerId;

use crate::ClientError;
use crate::client::Client;
use crate::offstage::Offstage;
use crate::settings::Settings;

/// The frames that are timed, and the real time between them.
const FRAMES: usize = 120;
const FRAME: Duration = Duration::from_micros(16_667);

/// What the frames of a match cost. Times are in seconds, and none includes the match's ticks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FrameCosts {
    /// The graphics adapter.
    pub adapter: String,
    /// From opening the adapter to a first frame, which may lack art.
    pub first: f64,
    /// From opening the adapter to a frame that lacks nothing.
    pub complete: f64,
    /// The longest that a frame between those two took to build and submit.
    pub worst_while_baking: f64,
    /// How long each later frame took to build and submit.
    pub building: Vec<f64>,
    /// How long each took until it was drawn.
    pub drawing: Vec<f64>,
    /// The most draw calls in one of them.
    pub draw_calls: usize,
    /// The fewest entities in view in one of them.
    pub in_view: usize,
}

/// Plays two seconds of a match from the first seat at 1920 x 1080, off screen, and times the frames.
///
/// It looks at the seat's town from `zoom`; or with `army`, at all that the seat has, and selects
/// that. Baked art is kept in `cache`.
pub fn measure_frames(
    session: &mut Session,
    cache: &Path,
    zoom: f32,
    army: bool,
) -> Result<FrameCosts, ClientError> {
    let began = Instant::now();
    let mut client = Client::new(session, PlayerId(1), Settings::default());
    client.gallery.library = Library::cached_in(cache.to_owned());
    client.viewpoint.set_zoom(zoom);
    if army {
        let view = session.view();
        client.selection.set(view.entities().filter(|it| it.owner == client.seat).map(|it| it.id));
        client.look_at_selection(&view);
    }
    let mut stage = Offstage::new(Gpu::headless()?, [1920, 1080])?;
    let mut costs =
        FrameCosts { adapter: stage.gpu.describe(), in_view: usize::MAX, ..Default::default() };
    let mut timed = |client: &mut Client, session: &Session| {
        let (view, start) = (session.view(), Instant::now());
        let calls = stage.frame(client, &view, client.now + FRAME.as_secs_f64(), true)?;
        let built = start.elapsed().as_secs_f64();
        stage.wait();
        Ok::<_, ClientError>((built, start.elapsed().as_secs_f64(), calls))
    };
    timed(&mut client, session)?;
    costs.first = began.elapsed().as_secs_f64();
    while client.gallery.library.is_baking() {
        std::thread::sleep(FRAME);
        costs.worst_while_baking = costs.worst_while_baking.max(timed(&mut client, session)?.0);
    }
    costs.complete = began.elapsed().as_secs_f64();
    for _ in 0..FRAMES {
        client.advance(session, FRAME);
        let (built, drawn, calls) = timed(&mut client, session)?;
        costs.building.push(built);
        costs.drawing.push(drawn);
        costs.draw_calls = costs.draw_calls.max(calls);
        costs.in_view = costs.in_view.min(client.world.figures.len());
        // Bakes would take the cores from the frames that are timed.
        client.gallery.library.finish();
    }
    Ok(costs)
}
