//! The media that are not sprites: sounds, music, terrain, tech icons and cursors.

use super::{ART, Declarer};
use crate::dat::{SoundId, SoundItem, Terrain, TerrainId};
use crate::document::{Object, reference};
use crate::media::{CURSORS, Export, INTERFACE_SOUNDS, Key, Kind, TECH_ICONS};
use crate::translate::sheet::within;
use crate::translate::words::identifier;

const SOUNDS: &str = "sounds";
const TERRAINS: &str = "terrains";
/// The most tiles along a texture's side.
const LONGEST_PATTERN: usize = 64;

/// In the order of their frames.
const CURSOR_NAMES: &str = "Arrow Busy Target Act Attack Place Help Build Axe Guard Horn Move \
    Forbidden Garrison Enter Unload Board Ring Flag";
/// Each after the last two digits of its number.
const SOUND_NAMES: &str = "00Button 01OtherButton 02Chat 03Refusal 04TributeSent 05ResearchDone \
    06PlayerDefeated 08WonderBegun 09WonderFinished 10WonderDestroyed 11RelicsHeld 12RelicsLost \
    13ConversionBegun 14ConversionDone 15ArmyAttacked 16TownAttacked 17Flare 18TooPoor 20Won 21Lost \
    25NewAge 28FarmExhausted 54HousesNeeded 55SheepFound 57TownBell 58AllClear 60Buy 61Sell \
    62GateLocked 63GateUnlocked 64Objective 65RelicTaken 66Wolf";

impl Declarer<'_> {
    pub(super) fn catalogue(&mut self) {
        self.sounds();
        self.terrains();
        self.interface();
        for name in self.media.music() {
            let title = identifier(name.split('.').next().unwrap_or_default()).unwrap_or_default();
            let audio = self.path("music", Export::Music { name: name.to_owned() });
            self.add("music", Object::new(format!("{title}Music"), "Music").with("audio", audio));
        }
    }

    fn has_wav(&self, wav: u32) -> bool {
        self.media.has(&Key::Numbered(Kind::Sound, wav))
    }

    /// A reference to a sound, unless it is silent.
    pub(super) fn sound(&self, id: Option<SoundId>) -> Option<String> {
        let SoundId(id) = id?;
        let mut wavs = self.source.dat.sounds.get(usize::from(id))?.iter().filter_map(|it| it.wav);
        wavs.any(|wav| self.has_wav(wav))
            .then(|| reference(format_args!("{ART}.{SOUNDS}.Sound{id}")))
    }

    fn sounds(&mut self) {
        for (id, items) in self.source.dat.sounds.iter().enumerate() {
            self.add_sound(SOUNDS, format!("Sound{id}"), items);
        }
        for wav in INTERFACE_SOUNDS.filter(|&wav| self.has_wav(wav)).collect::<Vec<_>>() {
            let digits = format!("{:02}", wav % 100);
            let name = SOUND_NAMES.split_whitespace().find_map(|name| name.strip_prefix(&digits));
            let name = name.map_or(format!("Sound{wav}"), |name| format!("{name}Sound"));
            self.add_sound(
                "interface",
                name,
                &[SoundItem { wav: Some(wav), chance: 1, civ: None }],
            );
        }
    }

    fn add_sound(&mut self, file: &str, name: String, items: &[SoundItem]) {
        let mut sound = Object::new(name, "Sound");
        for (item, wav) in items.iter().filter_map(|item| Some((item, item.wav?))) {
            if !self.has_wav(wav) {
                self.report
                    .harmless(format!("{}: without {wav}.wav, it lacks a recording", sound.name));
                continue;
            }
            let civ = item.civ.and_then(|civ| Some(self.names.civs.get(&civ)?.reference()));
            let recording = (Object::new(format!("Take{wav}"), "Recording"))
                .with("audio", self.path(file, Export::Sound { wav }))
                .with_some("weight", (items.len() > 1).then_some(item.chance.max(0)))
                .with_some("civilisation", civ);
            sound.nest(recording);
        }
        if !sound.nested.is_empty() {
            self.add(file, sound);
        }
    }

    fn terrains(&mut self) {
        let modes = self.media.blend_modes().iter().enumerate().map(|(mode, count)| {
            let image = self.path(TERRAINS, Export::Blend { mode });
            let masks = Object::new(format!("Edges{mode}"), "BlendMasks").with("image", image);
            self.add(TERRAINS, masks.with("count", count))
        });
        let modes: Vec<String> = modes.collect();
        if modes.is_empty() {
            self.report.harmless(format!("without {}, terrains have no blend masks", Key::Blends));
        }
        let terrains = &self.source.dat.terrains;
        for (id, terrain) in (0..=u16::MAX).map(TerrainId).zip(terrains) {
            let Some(home) = self.names.terrains.get(&id) else { continue };
            let drawn = terrain.art.drawn_as.and_then(|other| terrains.get(usize::from(other.0)));
            let Some((export, side)) = self.texture(drawn.unwrap_or(terrain)) else {
                self.report
                    .harmless(format!("{}: it has no texture, and is a plain colour", home.name));
                continue;
            };
            let mode = usize::try_from(terrain.art.blend_mode).ok().and_then(|it| modes.get(it));
            let priority = terrain.art.priority as f32;
            let texture = Object::new(format!("{}Texture", home.name), "TerrainTexture")
                .with("of", home.reference())
                .with("image", self.path(TERRAINS, export))
                .with("tiles", side)
                .with("priority", within(self.source.api, "TerrainTexture", "priority", priority))
                .with_some("edges", mode.or(modes.first()));
            self.add(TERRAINS, texture);
        }
    }

    /// A terrain's picture, and the tiles along its side.
    fn texture(&self, terrain: &Terrain) -> Option<(Export, usize)> {
        let name = terrain.art.file.to_ascii_lowercase();
        if self.media.has(&Key::Texture(name.clone())) {
            let side = usize::try_from(terrain.art.side).unwrap_or(0).clamp(1, LONGEST_PATTERN);
            return Some((Export::Texture { name }, side));
        }
        let sprite = terrain.art.sprite?;
        let side = self.media.frames(sprite).len().isqrt().min(LONGEST_PATTERN);
        (side > 0).then_some((Export::Tiles { sprite, side }, side))
    }

    fn interface(&mut self) {
        for (id, tech) in self.source.techs().filter(|(_, tech)| tech.bought_at().is_some()) {
            let Some((home, icon)) = self.names.techs.get(&id).zip(tech.icon) else { continue };
            if let Some(image) = self.frame("techs", &home.name, TECH_ICONS, icon.into()) {
                let icon = Object::new(format!("{}Icon", home.name), "TechIcon");
                self.add("techs", icon.with("of", home.reference()).with("image", image));
            }
        }
        let mut names = CURSOR_NAMES.split_whitespace();
        for (index, frame) in self.media.frames(CURSORS).iter().enumerate() {
            let name = names.next().map_or(format!("Cursor{index}"), |it| format!("{it}Cursor"));
            if let Some(image) = self.frame("interface", &name, CURSORS, index) {
                let anchor = format!("\"{} {}\"", frame.hotspot[0], frame.hotspot[1]);
                self.add(
                    "interface",
                    Object::new(name, "Cursor").with("image", image).with("anchor", anchor),
                );
            }
        }
    }
}
