//! A pack away from its folder: in a save, a replay or a message.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Write};
use std::sync::Arc;

use bartizan_nyan::Diagnostic;
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;

use super::{MANIFEST, Pack};
use crate::digest::{Digest, Digester};

/// All of a pack that checking it takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PackText {
    /// The manifest and the rule files, by their paths inside it.
    pub files: BTreeMap<String, Arc<str>>,
    /// The paths of its pictures and sounds.
    pub assets: BTreeSet<String>,
}

impl PackText {
    /// The digest of its files, to the letter.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        for (path, text) in &self.files {
            digester.add(b'p', path);
            digester.add(b't', &**text);
        }
        digester.finish()
    }
}

impl Pack {
    /// Its text.
    pub fn text(&self) -> PackText {
        let rules = self.rules.iter().map(|(path, file)| (path.clone(), file.text.clone()));
        let files = rules.chain([(MANIFEST.to_owned(), self.manifest_text.clone())]).collect();
        PackText { files, assets: self.assets.keys().cloned().collect() }
    }

    /// The pack called `name` with this text. Its pictures and sounds are those of `local`, another
    /// version of it, as far as that has them.
    pub fn from_text(
        name: &str,
        text: &PackText,
        local: Option<&Self>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let files = text.files.iter().map(|(path, text)| (path.as_str(), text.as_bytes()));
        let mut pack = Self::from_files(name, files)?;
        pack.assets = text.assets.iter().map(|path| (path.clone(), None)).collect();
        if let Some(local) = local {
            pack.path.clone_from(&local.path);
            pack.assets.extend(local.assets.clone());
        }
        Ok(pack)
    }

    /// A zip of its text and of some of its other files, unless that comes to more than `limit`
    /// bytes. The same files always give the same bytes.
    pub fn zip<'a>(
        &self,
        assets: impl IntoIterator<Item = &'a str>,
        limit: usize,
    ) -> io::Result<Vec<u8>> {
        let texts =
            self.text().files.into_iter().map(|(path, text)| (path, Ok(text.as_bytes().to_vec())));
        let mut reader = self.reader();
        let assets = assets.into_iter().map(|it| (it.to_owned(), reader.read(it)));
        let (mut zip, mut size) = (zip::ZipWriter::new(Cursor::new(Vec::new())), 0);
        for (path, bytes) in texts.chain(assets) {
            let bytes = bytes
                .map_err(|it: io::Error| io::Error::new(it.kind(), format!("{path}: {it}")))?;
            size += bytes.len() + 2 * path.len() + 100;
            if size > limit {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            zip.start_file(
                path,
                SimpleFileOptions::default().last_modified_time(Default::default()),
            )?;
            zip.write_all(&bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}
