//! The packs that a host offers.

use std::sync::Arc;

use bartizan_rules::{Checked, Digest, Rules};
use tungstenite::Bytes;

use crate::label::PackId;
use crate::net::link::encode;
use crate::net::protocol::{LARGEST_PARCEL, Offer, ToGuest};

/// The messages that tell of one edition of the rules, and that carry its packs.
pub(super) struct Parcels {
    pub(super) offers: Bytes,
    parcels: Vec<(Digest, Bytes)>,
}

impl Parcels {
    /// Of a pack's other files only those that the rules name are sent, and of a converted pack
    /// nothing.
    pub(super) fn of(rules: &Arc<Rules>, edition: u32) -> Self {
        let objects = Checked::of(rules).objects;
        let named: Vec<_> = objects.iter().flat_map(|objects| objects.named_files()).collect();
        let mut parcels = Vec::new();
        let offers = rules.packs().iter().zip(PackId::all(rules)).map(|(pack, id)| {
            let assets = named.iter().filter(|it| it.0.name() == pack.name()).map(|it| &it.1[..]);
            let zip =
                (!pack.is_converted()).then(|| pack.zip(assets, LARGEST_PARCEL).ok()).flatten();
            let parcel = zip.map(|zip| {
                let (digest, size) = (Digest::of(&zip), zip.len() as u64);
                parcels.push((digest, encode(&ToGuest::Parcel(zip.into()))));
                (digest, size)
            });
            Offer { id, parcel }
        });
        Self { offers: encode(&ToGuest::Packs(edition, offers.collect())), parcels }
    }

    pub(super) fn get(&self, digest: Digest) -> Option<Bytes> {
        self.parcels.iter().find(|it| it.0 == digest).map(|it| it.1.clone())
    }
}
