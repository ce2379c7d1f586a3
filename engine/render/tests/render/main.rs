//! Draws small scenes off screen and checks a few pixels, tolerantly.

use bartizan_render::*;
use glam::{Vec2, Vec3};

const SIDE: u32 = 256;
const GRASS: Tile = Tile { colour: [80, 130, 50], water: false };
const CAMERA: Camera =
    Camera { centre: Vec2::splat(8.0), zoom: 1.0, viewport: Vec2::splat(SIDE as f32) };
const MIDDLE: Vec3 = Vec3::new(8.0, 8.0, 0.0);

struct Stage {
    renderer: Renderer,
    target: Offscreen,
    scene: Scene,
    next_key: u64,
}

struct Picture(Vec<u8>);

impl Stage {
    fn new() -> Self {
        let gpu = Gpu::headless().unwrap();
        let mut renderer = Renderer::new(&gpu, Offscreen::FORMAT);
        renderer.set_ground(16, 16, |_, _| GRASS).unwrap();
        let target = Offscreen::new(&gpu, SIDE, SIDE).unwrap();
        Self { renderer, target, scene: Scene::new(CAMERA), next_key: 0 }
    }

    /// A square of one colour, anchored at its middle.
    fn square(&mut self, side: u32, colour: [u8; 4], masks: [u8; 2]) -> Option<Slot> {
        let area = (side * side) as usize;
        self.next_key += 1;
        let image = Image {
            width: side,
            height: side,
            anchor: Vec2::splat(side as f32 / 2.0),
            density: 1.0,
            colour: &vec![colour; area],
            masks: &vec![masks; area],
        };
        self.renderer.slot(self.next_key, &image)
    }

    fn add(&mut self, colour: [u8; 4], masks: [u8; 2], position: Vec3) -> &mut Sprite {
        let slot = self.square(60, colour, masks).unwrap();
        self.scene.sprites.push_mut(Sprite::new(slot, position))
    }

    fn draw(&mut self) -> Picture {
        self.renderer.draw(&mut self.scene, &self.target.view());
        Picture(self.target.read().unwrap())
    }
}

impl Picture {
    fn at(&self, position: Vec3) -> [u8; 3] {
        let pixel = CAMERA.to_screen(position);
        let start = (pixel.y as usize * SIDE as usize + pixel.x as usize) * 4;
        [0, 1, 2].map(|channel| self.0[start + channel])
    }

    #[track_caller]
    fn expect(&self, position: Vec3, colour: [u8; 3], tolerance: u8) {
        let found = self.at(position);
        let close = found.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= tolerance);
        assert!(close, "{found:?} at {position} should be near {colour:?}");
    }
}

#[test]
fn the_projection_is_isometric_and_reversible() {
    assert_eq!(CAMERA.to_screen(MIDDLE + Vec3::X), Vec2::new(128.0 + 48.0, 128.0 - 24.0));
    assert_eq!(CAMERA.to_screen(MIDDLE + Vec3::Y), Vec2::new(128.0 + 48.0, 128.0 + 24.0));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let camera = Camera { zoom: 0.4 + random.f32() * 2.0, ..CAMERA };
        let point = Vec2::new(random.f32(), random.f32()) * 200.0;
        assert!(camera.to_ground(camera.to_screen(point.extend(0.0))).distance(point) < 0.01);
    }
}

#[test]
fn ground_is_textured_in_its_colour_and_fog_darkens_it() {
    let mut stage = Stage::new();
    let sea = Tile { colour: [40, 90, 150], water: true };
    stage.renderer.set_ground(16, 16, |x, _| if x < 8 { GRASS } else { sea }).unwrap();
    let (land, water) = (MIDDLE - Vec3::X * 2.2, MIDDLE + Vec3::X * 2.5);
    let clear = stage.draw();
    clear.expect(land, GRASS.colour, 45);
    let [red, _, blue] = clear.at(water);
    assert!(blue > red.saturating_add(40), "water is blue");
    let shades: std::collections::HashSet<_> =
        (0..40).map(|step| clear.at(land + Vec3::Y * step as f32 * 0.02)).collect();
    assert!(shades.len() > 10, "grass is not flat");

    let light: Vec<u8> = (0..256).map(|index| if index % 16 < 8 { 128 } else { 0 }).collect();
    stage.renderer.set_light(&light);
    let fogged = stage.draw();
    fogged.expect(water, [0; 3], 0);
    fogged.expect(land, clear.at(land).map(|channel| channel / 2), 14);
}

#[test]
fn nearer_sprites_and_higher_layers_cover_the_rest() {
    let mut stage = Stage::new();
    stage.add([255, 0, 0, 255], [0; 2], MIDDLE + Vec3::Y * 0.2);
    stage.add([0, 0, 255, 255], [0; 2], MIDDLE);
    stage.add([0, 255, 0, 255], [0; 2], MIDDLE + Vec3::Y * 0.4).layer = Layer::Flat;
    stage.draw().expect(MIDDLE, [255, 0, 0], 2);
}

#[test]
fn masks_give_player_colour_and_shadow() {
    let mut stage = Stage::new();
    let shaded = MIDDLE + Vec3::Y * 2.0;
    let [_, lit_green, _] = stage.draw().at(shaded);
    stage.add([0, 0, 0, 255], [170, 0], MIDDLE).player = [200, 40, 120];
    stage.add([0; 4], [0, 160], shaded);
    let picture = stage.draw();
    picture.expect(MIDDLE, [200, 40, 120], 3);
    assert!(picture.at(shaded)[1] < lit_green / 2);
}

#[test]
fn a_rising_sprite_is_cut_off_at_the_ground() {
    let mut stage = Stage::new();
    let sprite = stage.add([255, 0, 255, 255], [0; 2], MIDDLE);
    (sprite.risen, sprite.footprint) = (0.5, Vec2::splat(0.2));
    let picture = stage.draw();
    picture.expect(MIDDLE, [255, 0, 255], 2);
    picture.expect(MIDDLE + Vec3::Z * 0.4, GRASS.colour, 45);
    picture.expect(MIDDLE - Vec3::Z * 0.3, GRASS.colour, 45);
}

#[test]
fn marks_and_bars_are_where_they_are_put() {
    let mut stage = Stage::new();
    let (centre, half) = (MIDDLE.truncate(), Vec2::ONE);
    let ring = Mark { outline: Outline::Round, centre, half, line: [255; 4], fill: [0; 4] };
    stage.scene.marks.push(ring);
    let (centre, size) = (CAMERA.to_screen(MIDDLE), Vec2::new(40.0, 8.0));
    stage.scene.bars.push(Bar { centre, size, share: 0.75, colour: [0, 0, 255] });
    let picture = stage.draw();
    picture.expect(MIDDLE + Vec3::X, [255; 3], 60);
    picture.expect(MIDDLE + Vec3::X * 0.7, GRASS.colour, 45);
    picture.expect(MIDDLE, [0, 0, 240], 30);
}

#[test]
fn pages_grow_keeping_their_pictures_and_refuse_what_cannot_fit() {
    let mut stage = Stage::new();
    stage.add([255, 255, 0, 255], [0; 2], MIDDLE);
    for _ in 0..3 {
        assert!(stage.square(1500, [0; 4], [0; 2]).is_some());
    }
    assert!(stage.square(2049, [0; 4], [0; 2]).is_none());
    assert!(stage.square(0, [0; 4], [0; 2]).is_none());
    stage.draw().expect(MIDDLE, [255, 255, 0], 2);
    assert!(stage.renderer.set_ground(1 << 20, 1, |_, _| GRASS).is_err());
}
