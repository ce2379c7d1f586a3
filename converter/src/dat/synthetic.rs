//! Writes small made-up dats, in any layout, for tests.

use std::io::Write;

pub(crate) const NONE: i16 = -1;

#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) record_type: u8,
    /// Raw bytes, so that a test can leave out the NUL or leave ASCII.
    pub(crate) code: Vec<u8>,
    pub(crate) class: i16,
    pub(crate) hit_points: i16,
    pub(crate) sight: f32,
    pub(crate) size: f32,
    pub(crate) dead: i16,
    pub(crate) enabled: bool,
    pub(crate) storage: Option<(i16, f32, u8)>,
    pub(crate) speed: f32,
    pub(crate) rate: f32,
    pub(crate) drop_site: i16,
    pub(crate) swap_group: u8,
    pub(crate) attacks: Vec<(i16, i16)>,
    pub(crate) armours: Vec<(i16, i16)>,
    pub(crate) range: f32,
    pub(crate) cost: Vec<(i16, i16)>,
    pub(crate) time: i16,
    pub(crate) location: i16,
    pub(crate) button: u8,
    /// Action, target class and the resource carried.
    pub(crate) tasks: Vec<(i16, i16, i16)>,
}

pub(crate) type Command = (u8, i16, i16, i16, f32);

#[derive(Clone)]
pub(crate) struct Research {
    pub(crate) name: &'static str,
    pub(crate) required: Vec<i16>,
    pub(crate) needed: i16,
    pub(crate) civ: i16,
    pub(crate) location: i16,
    pub(crate) effect: Vec<Command>,
}

#[derive(Clone)]
pub(crate) struct People {
    pub(crate) name: &'static str,
    pub(crate) tech_tree: Vec<Command>,
    pub(crate) team_bonus: Vec<Command>,
    pub(crate) units: Vec<Option<Record>>,
}

#[derive(Clone)]
pub(crate) struct Synthetic {
    pub(crate) terrains_used: u16,
    pub(crate) terrain_slots: usize,
    pub(crate) civs: Vec<People>,
    pub(crate) techs: Vec<Research>,
}

/// Bytes in the making.
#[derive(Default)]
struct Out(Vec<u8>);

impl Out {
    fn zeros(&mut self, count: usize) -> &mut Self {
        self.bytes(&vec![0; count])
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn shorts(&mut self, numbers: &[i16]) -> &mut Self {
        numbers.iter().fold(self, |out, number| out.bytes(&number.to_le_bytes()))
    }

    fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        numbers.iter().fold(self, |out, number| out.bytes(&number.to_le_bytes()))
    }

    fn count16(&mut self, count: usize) -> &mut Self {
        self.bytes(&(count as u16).to_le_bytes())
    }

    fn count32(&mut self, count: usize) -> &mut Self {
        self.bytes(&(count as u32).to_le_bytes())
    }

    fn text(&mut self, text: &str, length: usize) -> &mut Self {
        self.bytes(text.as_bytes()).zeros(length - text.len())
    }

    fn pairs(&mut self, pairs: &[(i16, i16)]) -> &mut Self {
        pairs.iter().fold(self.count16(pairs.len()), |out, &(a, b)| out.shorts(&[a, b]))
    }
}

impl Record {
    pub(crate) fn soldier(code: &str, hit_points: i16, location: i16) -> Self {
        Self {
            record_type: 70,
            code: [code.as_bytes(), b"\0"].concat(),
            class: 6,
            hit_points,
            sight: 4.0,
            size: 0.2,
            dead: NONE,
            enabled: true,
            storage: Some((4, -1.0, 2)),
            speed: 1.0,
            rate: 1.0,
            drop_site: NONE,
            swap_group: 0,
            attacks: vec![(4, 5)],
            armours: vec![(4, 0), (3, 1)],
            range: 0.0,
            cost: vec![(0, 50)],
            time: 20,
            location,
            button: 1,
            tasks: vec![(7, NONE, NONE)],
        }
    }

    pub(crate) fn building(code: &str, builder: i16) -> Self {
        let (storage, cost) = (Some((4, 5.0, 4)), vec![(1, 100)]);
        let soldier = Self::soldier(code, 1000, builder);
        Self {
            record_type: 80,
            class: 3,
            size: 1.5,
            speed: 0.0,
            attacks: Vec::new(),
            tasks: Vec::new(),
            storage,
            cost,
            ..soldier
        }
    }

    pub(crate) fn deposit(code: &str, class: i16, resource: i16) -> Self {
        let storage = Some((resource, 100.0, 0));
        Self {
            record_type: 10,
            class,
            size: 0.5,
            sight: 0.0,
            tasks: Vec::new(),
            storage,
            ..Self::soldier(code, 0, NONE)
        }
    }

    fn write(&self, out: &mut Out, id: usize, long: bool) {
        let round = self.record_type == 70;
        out.bytes(&[self.record_type])
            .count16(self.code.len())
            .count16(id)
            .zeros(4)
            .shorts(&[self.class]);
        out.shorts(&[NONE; 4]).zeros(1).shorts(&[self.hit_points]).floats(&[self.sight]).zeros(1);
        out.floats(&[self.size, self.size, 1.0])
            .shorts(&[NONE, NONE, self.dead])
            .zeros(2)
            .shorts(&[NONE]);
        out.zeros(3).bytes(&[self.enabled.into(), 0]).shorts(&[NONE; 4]).floats(&[self.size; 2]);
        out.zeros(2)
            .shorts(&[0])
            .zeros(1)
            .shorts(&[10])
            .floats(&[0.0])
            .bytes(&[3, if round { 4 } else { 2 }]);
        out.bytes(&[0, 1])
            .zeros(1 + 4 + 1 + 12 + 3 + 2)
            .bytes(&[if round { 5 } else { 2 }, 0])
            .zeros(if long { 4 } else { 0 })
            .zeros(14);
        for (resource, amount, mode) in self.storage.into_iter().chain([(NONE, 0.0, 0); 3]).take(3)
        {
            out.shorts(&[resource]).floats(&[amount]).bytes(&[mode]);
        }
        out.zeros(7).bytes(&self.code).count16(id).count16(id);
        if self.record_type < 70 {
            return;
        }
        // The turning limits are the largest float, as they often are.
        out.floats(&[self.speed]).zeros(17).floats(&[f32::MAX; 5]);
        out.shorts(&[NONE])
            .floats(&[self.sight, self.rate])
            .shorts(&[self.drop_site, NONE])
            .bytes(&[self.swap_group])
            .zeros(5);
        out.bytes(&1000_i16.to_le_bytes()[..if long { 2 } else { 1 }])
            .pairs(&self.attacks)
            .pairs(&self.armours);
        out.shorts(&[NONE])
            .floats(&[self.range, 0.0, 2.0])
            .shorts(&[NONE, 100])
            .zeros(24)
            .shorts(&[NONE])
            .zeros(12);
        for (resource, amount) in self.cost.iter().copied().chain([(NONE, 0); 3]).take(3) {
            // The last byte is junk in real files.
            out.shorts(&[resource, amount]).bytes(&[1, 0x20]);
        }
        out.shorts(&[self.time, self.location])
            .bytes(&[self.button])
            .zeros(14)
            .floats(&[1.0])
            .bytes(&[1]);
        out.zeros(12).shorts(&[NONE; 4]).zeros(3);
        if self.record_type == 80 {
            out.zeros(if long { 8 } else { 6 }).shorts(&[NONE; 4]).zeros(1);
            (0..4).for_each(|_| _ = out.shorts(&[NONE]).zeros(8));
            out.shorts(&[NONE; 4]).zeros(17);
        }
    }
}

impl Synthetic {
    /// A hall (1), a worker (2) with a woodcutter's job (3) and a builder's (4), a soldier (5)
    /// with its upgrade (6), and a tree (7); Gaia and two peoples; a tech that upgrades the soldier.
    pub(crate) fn small(terrains_used: u16, terrain_slots: usize) -> Self {
        let worker = |code, button, tasks| Record {
            class: 4,
            swap_group: 1,
            button,
            tasks,
            drop_site: 1,
            ..Record::soldier(code, 25, 1)
        };
        let units = vec![
            None,
            Some(Record::building("HALL", 4)),
            Some(worker("SERF", 1, vec![(7, NONE, NONE)])),
            Some(Record { rate: 0.4, ..worker("AXE", 0, vec![(110, 15, 1)]) }),
            Some(worker("MASON", 0, vec![(101, NONE, NONE)])),
            Some(Record::soldier("GUARD", 40, 1)),
            Some(Record {
                enabled: false,
                attacks: vec![(4, 8)],
                ..Record::soldier("GUARD", 60, 1)
            }),
            Some(Record::deposit("TREE", 15, 1)),
        ];
        let people = |name| People {
            name,
            tech_tree: Vec::new(),
            team_bonus: Vec::new(),
            units: units.clone(),
        };
        let drill = Research {
            name: "Drill",
            required: Vec::new(),
            needed: 0,
            civ: NONE,
            location: 1,
            effect: vec![(3, 5, 6, NONE, 0.0)],
        };
        Self {
            terrains_used,
            terrain_slots,
            civs: ["Gaia", "North", "South"].map(people).to_vec(),
            techs: vec![drill],
        }
    }

    /// Changes a record in every civilisation's copy.
    pub(crate) fn edit(&mut self, id: usize, change: impl Fn(&mut Record)) {
        self.civs.iter_mut().filter_map(|civ| civ.units[id].as_mut()).for_each(change);
    }

    pub(crate) fn inflated(&self) -> Vec<u8> {
        let (mut out, used, long) =
            (Out::default(), usize::from(self.terrains_used), self.terrain_slots != 32);
        out.text("VER 5.7", 8)
            .count16(1)
            .count16(used)
            .zeros(8)
            .floats(&vec![1.0; used])
            .zeros(16 * used);
        out.zeros(6).zeros(24 + 114 + 2);
        for _ in 0..self.terrain_slots {
            out.zeros(2).text("Ground", 13).zeros(337 + 2 * self.terrain_slots);
        }
        out.zeros(16 * 1440 + 716 + 8);
        let civ_effects = self.civs.iter().flat_map(|civ| [&civ.tech_tree, &civ.team_bonus]);
        let effects: Vec<_> =
            self.techs.iter().map(|tech| &tech.effect).chain(civ_effects).collect();
        out.count32(effects.len());
        for effect in effects {
            out.zeros(31).count16(effect.len());
            effect.iter().for_each(|&(code, a, b, c, d)| {
                _ = out.bytes(&[code]).shorts(&[a, b, c]).floats(&[d])
            });
        }
        out.count32(self.civs[0].units.len());
        for unit in &self.civs[0].units {
            let tasks = unit.as_ref().map_or(&[][..], |unit| &unit.tasks);
            out.bytes(&[1]).count16(tasks.len());
            for &(action, class, carried) in tasks {
                out.zeros(5)
                    .shorts(&[action, class, NONE, NONE, carried, NONE, NONE, NONE])
                    .floats(&[1.0, 0.0, 0.0])
                    .zeros(26);
            }
        }
        out.count16(self.civs.len());
        for (index, civ) in self.civs.iter().enumerate() {
            let effect = self.techs.len() + 2 * index;
            out.bytes(&[1])
                .text(civ.name, 20)
                .count16(200)
                .count16(effect)
                .count16(effect + 1)
                .zeros(4 * 200 + 1);
            civ.units
                .iter()
                .fold(out.count16(civ.units.len()), |out, unit| out.count32(unit.is_some().into()));
            civ.units
                .iter()
                .enumerate()
                .for_each(|(id, unit)| unit.iter().for_each(|unit| unit.write(&mut out, id, long)));
        }
        out.count16(self.techs.len());
        for (index, tech) in self.techs.iter().enumerate() {
            out.shorts(&[&tech.required[..], &[NONE; 6]].concat()[..6])
                .shorts(&[0, 60])
                .bytes(&[1]);
            out.shorts(&[NONE, 0]).zeros(1).shorts(&[NONE, 0]).zeros(1).shorts(&[
                tech.needed,
                tech.civ,
                0,
                tech.location,
            ]);
            out.zeros(4)
                .shorts(&[10])
                .count16(index)
                .zeros(17)
                .count16(tech.name.len())
                .bytes(tech.name.as_bytes());
        }
        out.zeros(28 + 8);
        out.0
    }

    pub(crate) fn file(&self) -> Vec<u8> {
        deflate(&self.inflated())
    }
}

pub(crate) fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
