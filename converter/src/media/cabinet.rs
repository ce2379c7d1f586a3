//! The Microsoft cabinet in which a CD keeps its archives.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use bartizan_platform::fs::File;

use super::store::{ARCHIVES, BLENDS};

/// The most that is unpacked of one file. The largest known has 70 MB.
const MAX_FILE: u64 = 1 << 30;

/// Unpacks the media into `folder`, under lower-case names, and gives what went wrong. A file
/// that is cut short is kept, since an archive's first members are still good.
pub(super) fn unpack(path: &Path, folder: &Path) -> Vec<io::Error> {
    let mut cabinet = match File::open(path).map(BufReader::new).and_then(cab::Cabinet::new) {
        Ok(cabinet) => cabinet,
        Err(cause) => return vec![cause],
    };
    let files = cabinet.folder_entries().flat_map(|folder| folder.file_entries());
    // Only our own names are ever written, so the cabinet cannot choose where a file goes.
    let wanted = files.filter_map(|file| {
        let last = file.name().rsplit(['\\', '/']).next()?;
        let name = ARCHIVES.iter().chain(&BLENDS).find(|name| name.eq_ignore_ascii_case(last))?;
        Some((*name, file.name().to_owned()))
    });
    let failures = wanted.collect::<BTreeMap<_, _>>().into_iter().filter_map(|(name, inside)| {
        let copy = || {
            let mut from = cabinet.read_file(&inside)?.take(MAX_FILE);
            io::copy(&mut from, &mut File::create(folder.join(name))?)
        };
        // The reader panics on a file that is said to start beyond the cabinet's data.
        let copied = catch_unwind(AssertUnwindSafe(copy));
        let cause = copied.unwrap_or_else(|_| Err(io::ErrorKind::InvalidData.into())).err()?;
        Some(io::Error::other(format!("cannot unpack {name}: {cause}")))
    });
    failures.collect()
}
