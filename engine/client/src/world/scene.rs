//! Puts what is in view into the renderer's terms.

use bartizan_art::Frame;
use bartizan_render::{Camera, Image, RenderError, Renderer, Role, Scene, Slot, Sprite};
use bartizan_sim::{Tile, View};

use super::figure::Annex;
use super::terrain::corners;
use crate::client::Client;
use crate::convert::{rgb, rgba};

pub(super) fn slot(renderer: &mut Renderer, frame: &Frame) -> Option<Slot> {
    let &Frame { key, width, height, anchor, density, .. } = frame;
    renderer.slot(
        key,
        &Image { width, height, anchor, density, colour: &frame.colour, masks: &frame.masks },
    )
}

impl Annex {
    /// Its sprite, in the colours of `whole`, which it is part of.
    pub(super) fn sprite(&self, renderer: &mut Renderer, whole: Sprite) -> Option<Sprite> {
        let &Self { position, layer, risen, half: footprint, forward, .. } = self;
        let role = if forward == 0.0 { whole.role } else { Role::None };
        let slot = slot(renderer, &self.frame)?;
        Some(Sprite { slot, position, layer, risen, footprint, forward, role, lift: 0.0, ..whole })
    }
}

impl Client {
    /// The picture of the last [`Client::frame`], with `scale` pixels to a point.
    pub(crate) fn scene(
        &mut self,
        view: &View<'_>,
        renderer: &mut Renderer,
        scale: f32,
    ) -> Result<&Scene, RenderError> {
        let (eyes, in_view) = (self.eyes(), self.world.fog.fresh);
        self.world.terrain.send(
            view,
            eyes,
            &self.world.fog.touched,
            &self.viewpoint.relief,
            renderer,
        )?;
        std::mem::take(&mut self.world.terrain.errors)
            .into_iter()
            .for_each(|error| self.warn(error));
        if let Some(area) = in_view {
            renderer.set_light(corners(area), &self.world.fog.in_view());
        }
        let camera = self.viewpoint.camera;
        let camera =
            Camera { zoom: camera.zoom * scale, viewport: camera.viewport * scale, ..camera };
        let mut scene = Scene { camera, ..self.world.scene.take().unwrap_or(Scene::new(camera)) };
        scene.clear();
        scene.time = (self.now % 3600.0) as f32;

        self.add_figures(renderer, &mut scene);
        self.add_highlights(view, &mut scene);
        self.add_flashes(&mut scene);
        self.add_ghosts(view, renderer, &mut scene);
        for bar in &mut scene.bars {
            (bar.centre, bar.size) = (bar.centre * scale, bar.size * scale);
        }
        Ok(self.world.scene.insert(scene))
    }

    fn add_figures(&self, renderer: &mut Renderer, scene: &mut Scene) {
        let palette = self.settings.palette();
        scene.sprites.reserve(self.world.figures.len());
        for figure in &self.world.figures {
            let colour = palette.player(figure.owner);
            if figure.unfinished {
                scene.marks.push(figure.outline(rgba(colour, 0.8), [112, 86, 52, 130]));
            } else if figure.bare {
                // With no sprite it must still be seen, to be played.
                scene.marks.push(figure.outline([0, 0, 0, 200], rgba(colour, 0.9)));
            }
            let Some(slot) = figure.frame.as_ref().and_then(|frame| slot(renderer, frame)) else {
                continue;
            };
            let tile = Tile { x: figure.position.x as i32, y: figure.position.y as i32 };
            let light = f32::from(self.world.fog.on(tile));
            let sprite = Sprite {
                lift: figure.lift,
                layer: figure.layer,
                role: figure.role,
                player: rgb(colour),
                tint: (figure.hue * light).extend(figure.opacity * 255.0).as_u8vec4().to_array(),
                risen: figure.risen,
                footprint: figure.half.unwrap_or_default(),
                ..Sprite::new(slot, figure.position)
            };
            scene.sprites.push(sprite);
            scene
                .sprites
                .extend(figure.annexes.iter().filter_map(|annex| annex.sprite(renderer, sprite)));
        }
    }
}
