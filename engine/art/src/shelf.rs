//! Baked strips on disk, so that a model is baked once and not at every start.
//!
//! It is only a cache: a file that is missing, damaged or cannot be written costs a bake.

use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use bartizan_platform::{IS_BROWSER, fs};
use glam::Vec2;
use xxhash_rust::xxh3::xxh3_64;

use crate::Frame;

/// Beyond this many bytes, the oldest files are removed at the next start. A browser holds them
/// all in memory.
const BUDGET: u64 = if IS_BROWSER { 64 << 20 } else { 1 << 30 };
const EXTENSION: &str = "strip";

/// Changes with the code that bakes, so that no picture outlives the way that it was made.
static BAKER: LazyLock<u64> = LazyLock::new(|| {
    let sources = [
        include_str!("bake.rs"),
        include_str!("frame.rs"),
        include_str!("noise.rs"),
        include_str!("oven.rs"),
        include_str!("pattern.rs"),
        include_str!("raster.rs"),
        include_str!("rig.rs"),
        include_str!("shelf.rs"),
        include_str!("solid.rs"),
    ];
    xxh3_64(sources.concat().as_bytes())
});

/// A frame's size, anchor, density, body and crown, which come before its pixels.
type Header = [f32; 10];

pub(crate) fn pack(frames: &[Frame]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for frame in frames {
        let &Frame { width, height, anchor, density, body: [low, high], crown, .. } = frame;
        let [width, height] = [width as f32, height as f32];
        let header: Header =
            [width, height, anchor.x, anchor.y, density, low.x, low.y, high.x, high.y, crown];
        bytes.extend(bytemuck::bytes_of(&header));
        bytes.extend(frame.colour.as_flattened());
        bytes.extend(frame.masks.as_flattened());
    }
    let packed = lz4_flex::compress_prepend_size(&bytes);
    [&xxh3_64(&packed).to_le_bytes()[..], &packed].concat()
}

pub(crate) fn unpack(file: &[u8]) -> Option<Vec<Frame>> {
    let (sum, packed) = file.split_first_chunk()?;
    let intact = Some(packed).filter(|packed| u64::from_le_bytes(*sum) == xxh3_64(packed))?;
    let bytes = lz4_flex::decompress_size_prepended(intact).ok()?;
    let (mut rest, mut frames) = (&bytes[..], Vec::new());
    while !rest.is_empty() {
        let mut take = |length: usize| rest.split_off(..length);
        let header: Header = bytemuck::pod_read_unaligned(take(size_of::<Header>())?);
        let [width, height, x, y, density, left, top, right, bottom, crown] = header;
        let area = (width as usize).checked_mul(height as usize)?;
        frames.push(Frame {
            key: 0,
            width: width as u32,
            height: height as u32,
            anchor: Vec2::new(x, y),
            density,
            colour: take(area.checked_mul(4)?)?.as_chunks().0.to_vec(),
            masks: take(area * 2)?.as_chunks().0.to_vec(),
            body: [Vec2::new(left, top), Vec2::new(right, bottom)],
            crown,
        });
    }
    Some(frames)
}

#[derive(Clone)]
pub(crate) struct Shelf(pub(crate) PathBuf);

impl Shelf {
    fn path(&self, key: u64) -> PathBuf {
        self.0.join(format!("{:016x}.{EXTENSION}", key ^ *BAKER))
    }

    pub(crate) fn read(&self, key: u64) -> Option<Vec<Frame>> {
        unpack(&fs::read(self.path(key)).ok()?)
    }

    pub(crate) fn write(&self, key: u64, packed: &[u8]) {
        fs::replace(&self.path(key), |file| file.write_all(packed)).ok();
    }

    pub(crate) fn prune(&self) {
        let files = fs::read_dir(&self.0).into_iter().flatten().filter_map(|entry| {
            let path =
                Some(entry.ok()?.path()).filter(|it| it.extension() == Some(EXTENSION.as_ref()))?;
            let metadata = fs::metadata(&path).ok()?;
            Some((metadata.modified().ok()?, metadata.len(), path))
        });
        let (mut files, mut total) = (files.collect::<Vec<_>>(), 0);
        files.sort();
        for (_, length, path) in files.into_iter().rev() {
            total += length;
            if total > BUDGET {
                fs::remove_file(path).ok();
            }
        }
    }
}
