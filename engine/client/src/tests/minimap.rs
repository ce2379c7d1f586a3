//! What the minimap shows, and in which colours.

use egui::Color32;

use super::*;

const RULES: &str = "
Meadow(MinimapColours):
    of = marches.world.Grass
    flat = \"#008000\"
    sunlit = \"#00ff00\"
    shaded = \"#004000\"
Amber(marches.nature.Oak):
    Dot(Blip):
        colour = \"#ff8000\"
Spy(marches.units.Knight):
    Dot(Blip):
        shown = False
Herald(marches.units.Knight):
    Dot(Blip):
        public = True
";

/// The colour of the minimap so many tiles from the middle.
fn colours<const N: usize>(player: &mut Player, places: [(f32, f32); N]) -> [Color32; N] {
    player.client.hud.survey.start_afresh();
    let input = egui::RawInput { screen_rect: Some(WINDOW), ..Default::default() };
    let view = player.session.view();
    let mut sent = player.context.run_ui(input, |ui| player.client.frame(ui, &view)).textures_delta;
    let id = player.client.hud.survey.picture.as_ref().unwrap().id();
    let egui::ImageData::Color(image) = sent.set[&id][0].image.clone();
    sent.clear();
    places.map(|(x, y)| {
        let [x, y] = [x, y].map(|it| ((24.0 + it) / 48.0 * image.width() as f32) as usize);
        image[(x, y)]
    })
}

#[test]
fn ground_has_three_colours_and_a_blip_colours_or_hides_a_thing() {
    let mut staging = Staging::new(check(RULES), |rules, ground| {
        for tile in ground.tiles() {
            ground.shape(tile, rules.find("world.Grass").ok(), Some(u8::from(tile.x == 10)));
        }
    });
    staging.put("Amber", 0, 0.5, 0.5);
    staging.put("Spy", 2, 5.5, 0.5);
    staging.put("Knight", 2, 10.5, 0.5);
    let chosen = staging.put("Knight", 1, 15.5, 0.5);
    let mut player = staging.play();
    player.client.selection.set([chosen]);
    let [sunlit, flat, shaded] = [255, 128, 64].map(|green| Color32::from_rgb(0, green, 0));
    assert_eq!(colours(&mut player, [(-14.5, 0.5), (-12.5, 0.5)]), [sunlit, shaded]);
    let red = player.client.settings.palette().player(PlayerId(2));
    assert_eq!(
        colours(&mut player, [0.5, 5.5, 10.5, 15.5].map(|x| (x, 0.5))),
        [Color32::from_rgb(255, 128, 0), flat, red, Color32::WHITE]
    );
}

#[test]
fn a_public_blip_shows_through_fog_but_unexplored_ground_stays_black() {
    for (reveal, is_shown) in [(Reveal::Ground, true), (Reveal::Nothing, false)] {
        let mut staging = Staging::revealing(reveal, check(RULES), |_, _| {});
        staging.put("Knight", 1, -20.0, -20.0);
        staging.put("Herald", 2, 5.5, 0.5);
        staging.put("Knight", 2, 10.5, 0.5);
        let mut player = staging.play();
        let red = player.client.settings.palette().player(PlayerId(2));
        let [herald, knight] = colours(&mut player, [(5.5, 0.5), (10.5, 0.5)]);
        assert_eq!(herald, if is_shown { red } else { Color32::BLACK });
        assert_ne!(knight, red);
    }
}
