//! The media that are not sprites: sounds, music, terrain, tech icons and cursors.

use std::collections::BTreeMap;

use super::{ART, Declarer};
use crate::dat::{SoundId, SoundItem, Terrain, TerrainId};
use crate::document::{Object, reference};
use crate::media::{BUTTON_ICONS, CURSORS, Export, INTERFACE_SOUNDS, Key, Kind, TECH_ICONS};
use crate::translate::CONTROLS;
use crate::translate::sheet::within;
use crate::translate::words::identifier;

const SOUNDS: &str = "sounds";
const TERRAINS: &str = "terrains";
/// The most tiles along a texture's side.
const LONGEST_PATTERN: usize = 64;

/// In the order of their frames, each with the controls that it announces.
const CURSOR_NAMES: &str = "Arrow:Pointing Busy Target:Aiming Act:TradeOrder,HealOrder \
    Attack:AttackOrder,AdvanceOrder Place Help Build:BuildOrder,RepairOrder Axe:GatherOrder \
    Guard:GuardOrder Horn:ConvertOrder Move Forbidden:Forbidding Garrison:EnterOrder Enter \
    Unload:UnloadOrder Board Ring Flag:RallyOrder";
/// Each after the last two digits of its number, and with the occasion that it marks.
const SOUND_NAMES: &str = "00Button:OnPress 01OtherButton 02Chat:OnChat 03Refusal:OnRefusal \
    04TributeSent:OnTribute 05ResearchDone:OnResearch 06PlayerDefeated:OnDefeat 07PlayerDropped:OnDeparture \
    08WonderBegun:OnAnnouncement 09WonderFinished:OnMonument 10WonderDestroyed:OnMonumentLost \
    11RelicsHeld:OnHoard 12RelicsLost:OnHoardLost \
    13ConversionBegun:OnTemptation 14ConversionDone:OnCapture 15ArmyAttacked:OnArmyAttacked \
    16TownAttacked:OnTownAttacked 17Flare:OnFlare 18TooPoor:OnShortage 20Won:OnWin 21Lost:OnLoss \
    25NewAge:OnAge 28FarmExhausted:OnExhaustion 54HousesNeeded:OnNoRoom 55SheepFound:OnHerding \
    56GaiaFound:OnFind \
    57TownBell:OnBell 58AllClear:OnAllClear 60Buy:OnPurchase 61Sell:OnSale 62GateLocked:OnLock \
    63GateUnlocked:OnUnlock 64Objective:OnLesson 65RelicTaken:OnPickUp 66Wolf:OnPredator \
    67Spied:OnSpying";
/// The frames of the card's own icons, any after a `/` being the lit one, each with what it is for.
const ORDER_ICONS: &str = "0:FirstPage 2:EnterOrder 3:StopOrder 6:PatrolOrder 7:GuardOrder \
    8:FollowOrder 9/53:Aggressive 10/52:Defensive 11/51:StandGround 33:RepairOrder \
    40/65:LineFormation 43/66:BoxFormation 49:Bell 50/54:Passive 59:DeleteOrder \
    62/67:FlankFormation 63/68:StaggeredFormation 64:UnloadOrder";
/// The same for a builder's pages, and for the buttons that unpack and pack.
const PAGE_ICONS: [(&str, &str); 2] = [("30", "Economy"), ("31", "Military")];
const PACKING_ICONS: [(&str, &str); 2] = [("13", "Packing"), ("12", "Unpacked.Packing")];

/// An entry of those lists as its name, and what it is for.
fn entry(text: &str) -> (&str, impl Iterator<Item = String>) {
    let (name, uses) = text.split_once(':').unwrap_or((text, ""));
    (name, uses.split_terminator(',').map(str::to_owned))
}

impl Declarer<'_> {
    pub(super) fn catalogue(&mut self) {
        self.sounds();
        self.terrains();
        self.interface();
        for name in self.media.music() {
            let title = identifier(name.split('.').next().unwrap_or_default()).unwrap_or_default();
            let audio = self.path("music", Export::Music { name: name.to_owned() });
            let mut music = Object::new(format!("{title}Music"), "Music");
            music.nest(Object::new("Piece", "Recording").with("audio", audio));
            self.add("music", music);
        }
        for (number, name) in BTreeMap::from_iter(self.media.taunts()) {
            let audio = self.path(SOUNDS, Export::Taunt { name: name.to_owned() });
            let mut taunt =
                Object::new(format!("Taunt{number}"), "Sound, Taunt").with("number", number);
            taunt.nest(Object::new("Speech", "Recording").with("audio", audio));
            self.add(SOUNDS, taunt);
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
            self.add_sound(SOUNDS, Object::new(format!("Sound{id}"), "Sound"), items);
        }
        for wav in INTERFACE_SOUNDS.filter(|&wav| self.has_wav(wav)).collect::<Vec<_>>() {
            let digits = format!("{:02}", wav % 100);
            let name = SOUND_NAMES.split_whitespace().find_map(|name| name.strip_prefix(&digits));
            let sound = match name.map(entry) {
                Some((name, on)) => Object::new(format!("{name}Sound"), "Sound").with_set("on", on),
                None => Object::new(format!("Sound{wav}"), "Sound"),
            };
            self.add_sound(
                "interface",
                sound,
                &[SoundItem { wav: Some(wav), chance: 1, civ: None }],
            );
        }
    }

    fn add_sound(&mut self, file: &str, mut sound: Object, items: &[SoundItem]) {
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

    fn buttons(&mut self) {
        if self.media.frames(BUTTON_ICONS).is_empty() {
            return;
        }
        let packs = |id| self.source.families.sibling(id, Some("Unpacked")).is_some();
        let packers = self.names.entities.iter().filter(|(id, _)| packs(**id));
        let packers = Vec::from_iter(packers.map(|(_, home)| home.reference()));
        let packing = PACKING_ICONS.map(|(frame, part)| {
            (frame, packers.iter().map(|it| format!("{it}.{part}")).collect())
        });
        let pages = PAGE_ICONS.map(|(frame, page)| {
            (frame, vec![reference(format_args!("{CONTROLS}.Classic.{page}"))])
        });
        let orders = ORDER_ICONS.split_whitespace().map(entry);
        let orders = orders.map(|(frames, of)| (frames, Vec::from_iter(of)));
        for (frames, of) in orders.chain(pages).chain(packing) {
            let (plain, lit) = frames.split_once('/').unwrap_or((frames, ""));
            let name = format!("Button{plain}Icon");
            let mut frame =
                |it: &str| self.frame("interface", &name, BUTTON_ICONS, it.parse().ok()?);
            let Some(image) = frame(plain) else { continue };
            let icon = Object::new(&name, "Icon").with_set("of", of.clone()).with("image", image);
            let icon = icon.with_some("lit", frame(lit));
            self.add("interface", icon);
            self.art.pictured.extend(of);
        }
    }

    fn interface(&mut self) {
        for (id, tech) in self.source.techs().filter(|(_, tech)| tech.bought_at().is_some()) {
            let Some((home, icon)) = self.names.techs.get(&id).zip(tech.icon) else { continue };
            if let Some(image) = self.frame("techs", &home.name, TECH_ICONS, icon.into()) {
                let icon = Object::new(format!("{}Icon", home.name), "Icon");
                self.add("techs", icon.with_set("of", [home.reference()]).with("image", image));
            }
        }
        self.buttons();
        let mut names = CURSOR_NAMES.split_whitespace().map(entry);
        for (index, frame) in self.media.frames(CURSORS).iter().enumerate() {
            let (name, of) = names.next().unzip();
            let name = name.map_or(format!("Cursor{index}"), |it| format!("{it}Cursor"));
            if let Some(image) = self.frame("interface", &name, CURSORS, index) {
                let anchor = format!("\"{} {}\"", frame.hotspot[0], frame.hotspot[1]);
                let cursor = Object::new(name, "Cursor").with_set("of", of.into_iter().flatten());
                self.add("interface", cursor.with("image", image).with("anchor", anchor));
            }
        }
    }
}
