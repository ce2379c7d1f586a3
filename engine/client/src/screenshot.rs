//! A picture of a match, drawn off screen.

use std::path::Path;

use bartizan_render::Gpu;
use bartizan_runtime::{Session, write_whole};
use bartizan_sim::{Entity, PlayerId, View};

use crate::ClientError;
use crate::client::Client;
use crate::convert::loose;
use crate::offstage::Offstage;
use crate::queries::homes;
use crate::settings::Settings;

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
    let mut stage = Offstage::new(Gpu::headless()?, [WIDTH, HEIGHT])?;
    let view = session.view();
    let mut client = Client::new(session, seat.unwrap_or(PlayerId(1)), Settings::default());
    client.fogged = seat.is_some();
    let fight = largest_fight(&view, seat);
    if fight.is_empty() {
        client.selection.set(homes(&view, client.seat).first().map(|home| home.id));
    } else {
        let middle =
            fight.iter().map(|fighter| loose(fighter.at)).sum::<glam::Vec2>() / fight.len() as f32;
        client.viewpoint.look_at(middle);
        client.selection.set(
            fight.iter().filter(|fighter| fighter.owner == client.seat).map(|fighter| fighter.id),
        );
    }
    stage.draw_complete(&mut client, &view)?;
    let picture = encode(&stage.target.read()?).map_err(ClientError::Picture)?;
    Ok(write_whole(path, &picture)?)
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

fn encode(rgba: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgb);
    let rgb: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;
    Ok(bytes)
}
