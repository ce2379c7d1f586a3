//! A picture of each entity and tech, chosen as the game's buttons choose theirs.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use bartizan_art::{Library, SheetId};
use bartizan_rules::api::ObjectName;
use bartizan_rules::api::art::Sprite;
use bartizan_rules::api::interface::Icon;
use bartizan_rules::{Roster, Rules};
use bartizan_sim::Product;

use crate::cli::printable;

const OWNER: [u8; 3] = [48, 100, 230];

/// Paths in the site, with their contents.
pub(super) type Files = Vec<(String, Vec<u8>)>;

pub(super) struct Pictures(BTreeMap<Product, String>);

impl Pictures {
    pub(super) fn bake(
        rules: &Rules,
        roster: &Roster,
        products: impl Iterator<Item = Product>,
    ) -> Result<(Self, Files)> {
        let mut library = Library::default();
        let sheets = products.filter_map(|it| Some((it, choose(rules, roster, it, &mut library)?)));
        let sheets: Vec<_> = sheets.collect();
        sheets.iter().for_each(|&(_, sheet)| _ = library.still(sheet));
        library.finish();
        for error in library.take_errors() {
            eprintln!("warning: {}", printable(&error.to_string()));
        }
        let (mut paths, mut files, mut written) = (BTreeMap::new(), Files::new(), HashMap::new());
        for (product, sheet) in sheets {
            let Some(frame) = library.still(sheet) else { continue };
            let number = *written.entry(sheet).or_insert(files.len());
            let path = format!("pictures/{number}.png");
            if number == files.len() {
                files.push((path.clone(), frame.png(OWNER)?));
            }
            paths.insert(product, path);
        }
        Ok((Self(paths), files))
    }

    pub(super) fn of(&self, product: Product) -> Option<&str> {
        self.0.get(&product).map(String::as_str)
    }
}

fn choose(rules: &Rules, roster: &Roster, product: Product, art: &mut Library) -> Option<SheetId> {
    let name = match product {
        Product::Kind(id) => rules.names().of(id),
        Product::Tech(id) => rules.names().of(id),
    };
    let icon = rules.media.icons.iter().rev().find_map(|icon| match icon {
        Icon::Button(picture) if picture.of.iter().any(|it| it.as_str() == name) => Some(picture),
        _ => None,
    });
    let of_kind = |id| -> Option<&ObjectName> {
        let kind = roster.kind(id)?;
        let is_open = kind.footprint.as_ref().is_some_and(|footprint| !footprint.solid);
        let core = kind.pieces.iter().filter(|piece| is_open && piece.solid > 0);
        core.filter_map(|piece| piece.sprite.as_ref()).next().or(kind.sprite.as_ref())
    };
    let sprite = match (icon, product) {
        (Some(picture), _) => match &picture.image {
            Some(image) => return Some(art.add_picture(rules, image)),
            None => picture.sprite.as_ref(),
        },
        (None, Product::Kind(id)) => of_kind(id),
        (None, Product::Tech(id)) => of_kind(rules.emblem(id)?),
    };
    let sprite = rules.sprite(sprite?)?;
    Some(match sprite {
        Sprite::Sheet(sheet) if let Some(image) = &sheet.icon => art.add_picture(rules, image),
        _ => art.add(rules, sprite),
    })
}
