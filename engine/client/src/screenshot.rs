//! A picture of a match, drawn off screen.

use std::io::Write;
use std::path::Path;

use bartizan_render::{Gpu, Offscreen};
use bartizan_runtime::Session;
use bartizan_sim::{Entity, PlayerId, View};

use crate::canvas::Canvas;
use crate::client::{Client, home};
use crate::convert::loose;
use crate::{ClientError, hud};

const WIDTH: u32 = 1600;
const HEIGHT: u32 = 900;
/// Fighters within this many tiles of each other are in one fight.
const FIGHT_RADIUS: f32 = 7.0;

/// Saves a PNG of the largest fight, or else of the player's town, with the interface round it.
///
/// It shows what `seat` knows; with none, everything, and the first player's interface. The file
/// appears whole or not at all.
pub fn screenshot(
    session: &Session,
    seat: Option<PlayerId>,
    path: &Path,
) -> Result<(), ClientError> {
    let gpu = Gpu::headless()?;
    let target = Offscreen::new(&gpu, WIDTH, HEIGHT)?;
    let mut canvas = Canvas::new(&gpu, Offscreen::FORMAT);
    let context = egui::Context::default();
    hud::install_theme(&context);

    let view = session.view();
    let mut client = Client::new(&view, seat.unwrap_or(PlayerId(1)));
    client.fogged = seat.is_some();
    let fight = largest_fight(&view, seat);
    if fight.is_empty() {
        client.selection.set(home(&view, client.seat).map(|home| home.id));
    } else {
        let middle =
            fight.iter().map(|fighter| loose(fighter.at)).sum::<glam::Vec2>() / fight.len() as f32;
        client.viewpoint.look_at(middle);
        client.selection.set(
            fight.iter().filter(|fighter| fighter.owner == client.seat).map(|fighter| fighter.id),
        );
    }

    let window =
        egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(WIDTH as f32, HEIGHT as f32));
    let input = egui::RawInput { screen_rect: Some(window), time: Some(0.0), ..Default::default() };
    // The first frame asks for the art that the second shows.
    for shown in [false, true] {
        client.gallery.library.finish();
        let output = context.run_ui(input.clone(), |ui| client.frame(ui, &view));
        let overlay = canvas.prepare(&context, output);
        if shown {
            let mut scene = client.scene(&view, &mut canvas.world, 1.0)?;
            canvas.paint(&mut scene, &overlay, &target.view());
        }
        canvas.release(overlay);
    }
    save(&target.read()?, path).map_err(|cause| ClientError::Write { path: path.to_owned(), cause })
}

fn are_close(a: &Entity<'_>, b: &Entity<'_>) -> bool {
    loose(a.at - b.at).length() < FIGHT_RADIUS
}

fn largest_fight<'a>(view: &View<'a>, seat: Option<PlayerId>) -> Vec<Entity<'a>> {
    let fights = |entity: &Entity<'a>| {
        let enemy = view.target(entity).and_then(|target| view.get(target));
        enemy.is_some_and(|enemy| {
            view.hostile(entity.owner, enemy.owner) && are_close(entity, &enemy)
        }) && seat.is_none_or(|seat| view.sees(seat, entity))
    };
    let fighters: Vec<_> = view.entities().filter(fights).collect();
    let near = |centre: &Entity<'a>| -> Vec<_> {
        fighters.iter().filter(|other| are_close(centre, other)).copied().collect()
    };
    // A sample of the centres is enough to find a large fight.
    let centres = fighters.iter().step_by(fighters.len() / 64 + 1);
    centres.map(near).max_by_key(Vec::len).unwrap_or_default()
}

fn save(rgba: &[u8], path: &Path) -> std::io::Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgb);
    let rgb: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;

    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made with `create_new`, it has an ordinary file's permissions and not a temporary one's.
    let mut file =
        tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    file.write_all(&bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
