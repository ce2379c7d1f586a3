//! Comes by the rules that a host plays under.

use std::path::PathBuf;
use std::sync::Arc;

use bartizan_platform::fs;
use bartizan_rules::{Digest, Pack, Rules, is_valid_pack_name};

use crate::archive::check;
use crate::net::protocol::Offer;
use crate::{Archive, write_whole};

/// A pack that the host has offered to send.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Download {
    /// Its name.
    pub name: String,
    /// Its size.
    pub bytes: u64,
    pub(super) digest: Digest,
}

pub(super) enum Outfit {
    Complete(Arc<Rules>),
    Lacks(Vec<Download>),
}

impl Download {
    fn path(&self, archive: &Archive) -> Option<PathBuf> {
        let name = format!("{:.64}-{:.16}.zip", self.name, self.digest);
        Some(archive.home.as_ref()?.join("downloads").join(name))
    }

    /// Keeps a zip whose digest has been checked. It is not installed, and is used only for a host
    /// that names that digest.
    pub(super) fn keep(&self, zip: &[u8], archive: &Archive) -> Result<(), String> {
        let path =
            self.path(archive).ok_or("there is no data folder to keep the host's packs in")?;
        write_whole(&path, zip).map_err(|error| error.to_string())
    }
}

/// The pack that an offer is of, or what to ask for.
fn find(Offer { id, parcel }: &Offer, archive: &Archive) -> Result<Result<Pack, Download>, String> {
    is_valid_pack_name(&id.name).then_some(()).ok_or("the host names a pack that cannot be")?;
    let (name, local) = (format!("{:.64}", id.name), archive.find(&id.name));
    let is_same = |pack: &Pack| pack.name() == id.name && pack.text().digest() == id.text;
    let download = parcel.map(|(digest, bytes)| Download { name: id.name.clone(), bytes, digest });
    match (local, download.filter(|_| !id.converted)) {
        (Some(pack), download) if download.is_none() || is_same(&pack) => Ok(Ok(pack)),
        (_, Some(download)) => match download.path(archive).filter(|path| fs::exists(path)) {
            Some(path) => Pack::open(&path).ok().filter(is_same).map(Ok).ok_or_else(|| {
                let _ = fs::remove_file(path);
                format!("the pack `{name}` that the host sent is not the one that it plays with")
            }),
            None => Ok(Err(download)),
        },
        _ if id.converted => Err(format!(
            "the host plays with `{name}`, which is converted game data and is never sent; \
             convert your own copy, and install it or give it with --pack"
        )),
        _ => Err(format!("the host's pack `{name}` is too large to send; install it yourself")),
    }
}

pub(super) fn gather(offers: &[Offer], archive: &Archive) -> Result<Outfit, String> {
    let (mut packs, mut lacking) = (Vec::new(), Vec::new());
    for offer in offers {
        find(offer, archive)?.map_or_else(|it| lacking.push(it), |it| packs.push(it));
    }
    if !lacking.is_empty() {
        return Ok(Outfit::Lacks(lacking));
    }
    let is_own = |pack: &&Pack| offers.iter().all(|offer| offer.id.name != pack.name());
    let with_own = [packs.clone(), archive.given.iter().filter(is_own).cloned().collect()].concat();
    // The guest's own packs stay on top if they are only art and phrases.
    let dressed = (with_own.len() > packs.len()).then(|| check(with_own).ok()).flatten();
    let dressed =
        dressed.filter(|rules| rules.digests()[packs.len()..].iter().all(Option::is_none));
    let rules = dressed.map_or_else(|| check(packs), Ok).map_err(|error| {
        let unsent = offers
            .iter()
            .filter(|it| it.parcel.is_none())
            .map(|it| format!(", or your `{:.64}` is not the host's", it.id.name));
        format!("the host's packs do not load here: {error}{}", unsent.collect::<String>())
    })?;
    match offers.iter().zip(rules.digests()).find(|(offer, own)| offer.id.rules != **own) {
        Some((Offer { id, .. }, _)) => Err(format!(
            "your pack `{:.64}` has other rules than the host's; both must be made from the same data, and be unedited",
            id.name
        )),
        None => Ok(Outfit::Complete(rules)),
    }
}
