//! Draws small scenes off screen and checks a few pixels, tolerantly.

use bartizan_render::*;
use glam::{UVec2, Vec2, Vec3};

const SIDE: u32 = 256;
const GRASS: Tile = Tile { colour: [80, 130, 50], water: false, surface: None };
const CAMERA: Camera =
    Camera { centre: Vec2::splat(8.0), zoom: 1.0, viewport: Vec2::splat(SIDE as f32) };
const MIDDLE: Vec3 = Vec3::new(8.0, 8.0, 0.0);

fn flat() -> Relief {
    Relief::new(16, 16, |_, _| 0)
}

struct Stage {
    gpu: Gpu,
    renderer: Renderer,
    target: Offscreen,
    scene: Scene,
    next_key: u64,
}

struct Picture(Vec<u8>);

impl Stage {
    fn new() -> Self {
        let gpu = Gpu::headless_within(2048).unwrap();
        let mut renderer = Renderer::new(&gpu, Offscreen::FORMAT);
        renderer.set_ground(&flat(), |_, _| GRASS).unwrap();
        let target = Offscreen::new(&gpu, SIDE, SIDE).unwrap();
        Self { gpu, renderer, target, scene: Scene::new(CAMERA), next_key: 0 }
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
        self.gpu.submit(|it| self.renderer.draw(it, &self.scene, &self.target.view()));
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
    let sea = Tile { colour: [40, 90, 150], water: true, surface: None };
    stage.renderer.set_ground(&flat(), |x, _| if x < 8 { GRASS } else { sea }).unwrap();
    let (land, water) = (MIDDLE - Vec3::X * 2.2, MIDDLE + Vec3::X * 2.5);
    let clear = stage.draw();
    clear.expect(land, GRASS.colour, 45);
    let [red, _, blue] = clear.at(water);
    assert!(blue > red.saturating_add(40), "water is blue");
    let shades: std::collections::HashSet<_> =
        (0..40).map(|step| clear.at(land + Vec3::Y * step as f32 * 0.02)).collect();
    assert!(shades.len() > 10, "grass is not flat");

    let light: Vec<u8> = (0..256).map(|index| if index % 16 < 8 { 128 } else { 0 }).collect();
    stage.renderer.set_light([UVec2::ZERO, UVec2::splat(16)], &light);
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
    let (centre, half) = (MIDDLE, Vec2::ONE);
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
    assert_eq!(stage.gpu.texture_limit(), 2048);
    stage.add([255, 255, 0, 255], [0; 2], MIDDLE);
    for _ in 0..3 {
        assert!(stage.square(1500, [0; 4], [0; 2]).is_some());
    }
    let tallest = stage.square(2042, [0, 255, 255, 255], [0; 2]).unwrap();
    stage.scene.sprites.push(Sprite { layer: Layer::Flat, ..Sprite::new(tallest, MIDDLE) });
    stage.draw().expect(MIDDLE + Vec3::X * 2.0, [0, 255, 255], 2);
    assert!(stage.square(2049, [0; 4], [0; 2]).is_none());
    assert!(stage.square(0, [0; 4], [0; 2]).is_none());
    stage.draw().expect(MIDDLE, [255, 255, 0], 2);
    assert!(stage.renderer.set_ground(&Relief::new(2048, 1, |_, _| 0), |_, _| GRASS).is_err());
}

#[test]
fn a_hill_is_raised_lit_from_the_left_and_picked_where_it_shows() {
    let mut stage = Stage::new();
    let relief =
        Relief::new(16, 16, |x, y| 3_u32.saturating_sub(x.abs_diff(8).max(y.abs_diff(8))) as u8);
    stage.renderer.set_ground(&relief, |_, _| Tile { colour: [128; 3], ..GRASS }).unwrap();
    let on_hill = |x, y| Vec3::new(x, y, relief.height(Vec2::new(x, y)));
    let picture = stage.draw();
    assert!(picture.at(on_hill(7.0, 8.5))[0] > picture.at(on_hill(10.0, 8.2))[0] + 35);
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let place = on_hill(random.f32() * 16.0, random.f32() * 16.0);
        let picked = relief.pick(&CAMERA, CAMERA.to_screen(place));
        assert!(picked.distance(place.truncate()) < 0.1, "{place} was picked as {picked}");
    }
}

#[test]
fn pictures_cover_their_tiles_blend_at_borders_and_can_be_repainted() {
    let mut stage = Stage::new();
    let plain = |colour| vec![colour; (Surface::SIDE * Surface::SIDE) as usize];
    stage.renderer.set_surfaces(&[plain([255, 0, 0, 255]), plain([0, 0, 255, 255])]);
    let tile = |index| Tile { surface: Some(Surface { index, tiles: 4 }), ..GRASS };
    stage.renderer.set_ground(&flat(), |x, _| tile(u8::from(x >= 8))).unwrap();
    let picture = stage.draw();
    picture.expect(MIDDLE - Vec3::X * 2.0, [255, 0, 0], 3);
    picture.expect(MIDDLE + Vec3::X * 2.0, [0, 0, 255], 3);
    let mut across = (-20..20).map(|step| picture.at(MIDDLE + Vec3::X * step as f32 * 0.03));
    assert!(across.any(|[red, _, blue]| red > 60 && blue > 60));
    stage.renderer.repaint([UVec2::splat(9), UVec2::splat(10)], |_, _| GRASS);
    stage.draw().expect(MIDDLE + Vec3::X * 2.0, GRASS.colour, 45);
}

#[test]
fn a_unit_is_outlined_only_where_a_cover_hides_it() {
    let mut stage = Stage::new();
    let unit = stage.add([0, 255, 0, 255], [0; 2], MIDDLE);
    (unit.role, unit.player) = (Role::Outlined, [255, 0, 0]);
    let wall = stage.add([0, 0, 0, 255], [0; 2], MIDDLE + Vec3::new(0.3, 0.4, 0.0));
    wall.role = Role::Cover;
    let across = |pixels: f32| MIDDLE + Vec3::new(1.0, 1.0, 0.0) * pixels / 96.0;
    let picture = stage.draw();
    picture.expect(across(-20.0), [0, 255, 0], 2);
    assert!(picture.at(across(20.0))[0] > 40);
    stage.scene.sprites[0].role = Role::None;
    stage.draw().expect(across(20.0), [0; 3], 2);
}

#[test]
fn frames_fit_their_windows_and_the_pointer_maps_into_them() {
    let fit = |text: &str, x, y| text.parse::<Framing>().unwrap().fit(UVec2::new(x, y), 2048);
    let fixed = fit("800x600", 1920, 1200);
    assert_eq!((fixed.corner, fixed.shown), (UVec2::new(160, 0), UVec2::new(1600, 1200)));
    assert_eq!(fixed.to_frame(Vec2::new(960.0, 300.0)), Vec2::new(400.0, 150.0));
    assert_eq!(fixed.to_frame(Vec2::new(5.0, 300.0)), Vec2::new(0.0, 150.0));
    assert_eq!(fixed.confine(Vec2::new(1900.0, 7.0)), Vec2::new(1759.0, 7.0));
    assert_eq!(fit("wide720", 1920, 1080).frame, UVec2::new(1280, 720));
    assert_eq!(fit("Wide 600", 1000, 1000).frame, UVec2::new(800, 600));
    assert_eq!(fit("native", 4096, 2160).frame, UVec2::new(2048, 1080));
    assert_eq!(fit("1024 X 768", 0, 0).shown, UVec2::ONE);
    for bad in ["", "wide", "0x0", "800", "800x600x2", "99999x600"] {
        assert!(bad.parse::<Framing>().is_err(), "{bad}");
    }
}

#[test]
fn a_letterboxed_frame_is_sharp_at_a_whole_scale_and_filtered_at_another() {
    let mut stage = Stage::new();
    stage.add([255, 0, 0, 255], [0; 2], MIDDLE);
    let mut letterbox = Letterbox::new(&stage.gpu, Offscreen::FORMAT);
    let mut middle_row = |height: u32| {
        let window = Offscreen::new(&stage.gpu, 800, height).unwrap();
        let fit = Framing::Fixed(SIDE, SIDE).fit(UVec2::new(800, height), 2048);
        let draw =
            |encoder: &mut _, frame: &_| _ = stage.renderer.draw(encoder, &stage.scene, frame);
        stage.gpu.submit(|encoder| letterbox.show(encoder, fit, &window.view(), draw));
        let pixels = window.read().unwrap();
        pixels.as_chunks::<4>().0[800 * height as usize / 2..][..800].to_vec()
    };
    let whole = middle_row(2 * SIDE);
    assert!(whole[..144].iter().chain(&whole[656..]).all(|pixel| *pixel == [0, 0, 0, 255]));
    assert!(whole[400] == [255, 0, 0, 255] && whole.chunks(2).all(|pair| pair[0] == pair[1]));
    let uneven = middle_row(2 * SIDE + 100);
    assert!(uneven[100..300].windows(2).filter(|pair| pair[0] == pair[1]).count() < 80);
}
