//! The buildings being placed, each as the order would lay it.

use std::f64::consts::TAU;

use bartizan_art::Look;
use bartizan_render::{Layer, Renderer, Scene, Sprite};
use bartizan_rules::Kind;
use bartizan_sim::{PlayerId, Plot, View};
use egui::Color32;

use super::figure::Annex;
use super::highlights::outline;
use super::outfit::Outfit;
use super::scene::slot;
use crate::client::{Aim, Client};
use crate::convert::{exact, loose, rgb, rgba};

/// Seconds for one pulse of red.
const PULSE: f64 = 0.9;
const OPACITY: f32 = 0.8;

impl Client {
    /// The sites that letting go of the button now would lay, or would be refused.
    pub(crate) fn plots<'a>(&self, view: &View<'a>) -> Vec<Plot<'a>> {
        let pointer = self.gestures.pointer().filter(|&at| self.viewpoint.field.contains(at));
        let Some((Aim::Build(kind), pointer)) = self.aim.zip(pointer) else { return Vec::new() };
        let start = self.gestures.drag_start().filter(|_| self.is_dragged(view, kind));
        let ground = |at| exact(self.viewpoint.ground(at));
        view.plots(self.seat, kind, ground(start.unwrap_or(pointer)), Some(ground(pointer)))
    }

    pub(super) fn add_ghosts(
        &mut self,
        view: &View<'_>,
        renderer: &mut Renderer,
        scene: &mut Scene,
    ) {
        let (plots, palette) = (self.plots(view), self.settings.palette());
        let throb = 0.65 + 0.35 * (self.now / PULSE * TAU).sin() as f32;
        for (index, plot) in plots.iter().enumerate() {
            let (edge, tint) = match plot.verdict {
                Ok(()) => (palette.good(), Color32::WHITE),
                Err(_) => (
                    palette.bad(),
                    Color32::WHITE.lerp_to_gamma(Color32::from_rgb(255, 30, 20), throb),
                ),
            };
            let (at, kind) = (loose(plot.at), run_of(view, self.seat, &plots, index));
            let outfit = Outfit::new(&mut self.gallery, view, self.seat, kind);
            let (library, position) =
                (&mut self.gallery.library, at.extend(self.viewpoint.relief.height(at)));
            scene.marks.push(outline(
                outfit.half,
                outfit.radius,
                position,
                rgba(edge, 1.0),
                rgba(edge, 0.3),
            ));
            let frame = outfit
                .sheet
                .and_then(|it| library.frame(it, Look { facing: outfit.facing, ..Look::STILL }));
            let Some(slot) = frame.and_then(|frame| slot(renderer, frame)) else { continue };
            let body = Sprite {
                layer: if outfit.flat { Layer::Flat } else { Layer::Upright },
                player: rgb(palette.player(self.seat)),
                tint: rgba(tint, OPACITY),
                ..Sprite::new(slot, position)
            };
            let pieces = Annex::pieces(library, &outfit, position, 1.0);
            scene.sprites.extend(
                pieces.iter().filter_map(|piece| piece.sprite(renderer, body)).chain([body]),
            );
        }
    }
}

/// The kind to draw one of a line as: the run that it and its two neighbours make, if they do.
fn run_of<'a>(view: &View<'a>, seat: PlayerId, plots: &[Plot<'a>], index: usize) -> &'a Kind {
    let own = plots[index];
    let run =
        plots.get(index.wrapping_sub(1)).zip(plots.get(index + 1)).and_then(|(before, after)| {
            let step = Some(after.at - own.at).filter(|&step| step == own.at - before.at)?;
            let (x, y): (i32, i32) = (step.x.signum().to_num(), step.y.signum().to_num());
            let way = own
                .kind
                .forms
                .perspectives
                .iter()
                .find(|it| [(x, y), (-x, -y)].contains(&it.step))?;
            view.kind(seat, way.variant)
        });
    run.unwrap_or(own.kind)
}
