//! Packs on disk: folders, zips, links, encodings and dependencies.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use bartizan_rules::{Diagnostic, Library, check};
use zip::write::SimpleFileOptions;

const RULES: &str = "!version 1\nGrass(Terrain):\n    name = \"Pré\"\n";

struct Disk(tempfile::TempDir);

fn manifest(name: &str, version: &str, rest: &str) -> String {
    format!("name = \"{name}\"\nversion = \"{version}\"\napi = \"1\"\n{rest}\n")
}

impl Disk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    fn pack(&self, name: &str, rest: &str) {
        self.write(&format!("{name}/pack.toml"), manifest(name, "1.0.0", rest));
    }

    fn zip(&self, path: &str, entries: &[(&str, &[u8])]) {
        let mut zip = zip::ZipWriter::new(fs::File::create(self.path(path)).unwrap());
        for (name, bytes) in entries {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap();
    }

    /// The packs in load order with their versions, then the terrains' names.
    fn load(&self, wanted: &str) -> Result<String, Vec<Diagnostic>> {
        let wanted: Vec<_> = wanted.split(',').map(|path| self.path(path)).collect();
        let checked = check(Library::new(Some(self.path("installed")), vec![]).stack(&wanted)?);
        let rules = checked.rules.ok_or(checked.diagnostics)?;
        let packs =
            rules.packs().iter().map(|pack| format!("{}{}", pack.name(), &pack.version()[..1]));
        let terrains = rules.terrains.iter().map(|(_, terrain)| terrain.name.clone());
        Ok(packs.chain(terrains).collect::<Vec<_>>().join(" "))
    }

    #[track_caller]
    fn refuses(&self, wanted: &str, code: &str, words: &str) {
        let errors = self.load(wanted).unwrap_err();
        assert!(errors.len() == 1 && errors[0].code == code, "{errors:#?}");
        assert!(errors[0].to_string().contains(words), "{}", errors[0]);
    }
}

#[test]
fn files_load_however_they_were_saved() {
    let savers: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "  \n").trim_end().into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in savers {
        let disk = Disk::new();
        disk.write("mön mod/pack.toml", save(&manifest("a", "1.0.0", "")));
        disk.write("mön mod/été chaud/my rules.nyan", save(RULES));
        for litter in
            ["._a.nyan", "a.nyan~", "#a.nyan#", "a.nyan.bak", ".git/a.nyan", "__MACOSX/a.nyan"]
        {
            disk.write(&format!("mön mod/{litter}"), [0, 5, 0xff]);
        }
        assert_eq!(disk.load("mön mod").unwrap(), "a1 Pré");
    }
}

#[test]
fn other_encodings_are_refused_by_name() {
    let disk = Disk::new();
    disk.pack("a", "");
    disk.write("a/r.nyan", RULES.chars().map(|c| c as u8).collect::<Vec<_>>());
    disk.refuses("a", "encoding", "Windows-1252");
    disk.write("a/r.nyan", RULES.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    disk.refuses("a", "encoding", "UTF-16");
    disk.write("a/r.nyan", [0xff, 0xfe, 0, 0xd8]);
    disk.refuses("a", "encoding", "damaged UTF-16");
}

#[test]
fn packs_load_after_what_they_need_and_otherwise_as_given() {
    let disk = Disk::new();
    disk.pack("a", "dependencies.base = \"1\"\nafter.c = \"*\"");
    disk.pack("b", "");
    disk.pack("c", "");
    disk.write("new/pack.toml", manifest("base", "2.0.0", ""));
    disk.write("installed/old/pack.toml", manifest("base", "1.4.0", ""));
    assert_eq!(disk.load("b,a").unwrap(), "b1 base1 a1");
    assert_eq!(disk.load("a,b,c,a").unwrap(), "base1 c1 a1 b1");
    disk.refuses("a,new", "dependency-version", "needs `base` ^1, but version 2.0.0");
    disk.refuses("new,installed/old", "duplicate-pack", "`base`");
}

#[test]
fn a_stack_that_cannot_be_is_explained() {
    let disk = Disk::new();
    let cases = [
        ("dependencies.bases = \"1\"", "missing-dependency", "did you mean `base`?"),
        ("dependencies.a = \"1\"", "dependency-cycle", "a -> a"),
        ("dependencies.ring = \"1\"", "dependency-cycle", "a -> ring -> a"),
        ("dependencies.base = \"1\"\nconflicts.base = \"<2\"", "pack-conflict", "`base` 1.0.0"),
        ("license\u{a0}= \"MIT\"", "manifest", "no-break space"),
        ("```", "manifest", "Markdown fence"),
        ("dependencies.base = \"one\"", "manifest", "not a range"),
        ("dependancies.base = \"1\"", "manifest", "did you mean `dependencies`?"),
        ("lints.allow = [\"truncaton\"]", "manifest", "did you mean `truncation`?"),
        ("lints.allow = [\"outside-pack\"]", "manifest", "no lint"),
    ];
    disk.pack("base", "");
    disk.pack("ring", "dependencies.a = \"1\"");
    for (rest, code, words) in cases {
        disk.pack("a", rest);
        disk.refuses("a", code, words);
    }
    disk.write("a/pack.toml", manifest("a", "1.0.0", "").replace("\"1\"", "\"2\""));
    disk.refuses("a", "api-version", "asks for API 2");
}

#[test]
fn a_base_that_allows_a_lint_does_not_allow_it_for_its_mods() {
    let disk = Disk::new();
    let rules = "!version 1\nOre(Resource):\n    name = \"Ore\"\n";
    disk.pack("base", "lints.allow = [\"unyielded-resource\"]");
    disk.pack("a", "dependencies.base = \"1\"");
    disk.write("base/r.nyan", rules);
    disk.write("a/r.nyan", rules);
    let found = check(Library::default().stack(&[disk.path("a")]).unwrap()).diagnostics;
    let files: Vec<_> = found.iter().map(|it| PathBuf::from(&*it.place.file)).collect();
    assert_eq!(files, [disk.path("a/r.nyan")]);
}

#[test]
fn zips_load_with_or_without_a_folder_and_serve_as_dependencies() {
    let (disk, manifest) = (Disk::new(), manifest("base", "1.0.0", ""));
    disk.pack("a", "dependencies.base = \"1\"");
    for folder in ["", "./", "base-main/", "base\\"] {
        let [first, second] = ["pack.toml", "r.nyan"].map(|name| format!("{folder}{name}"));
        let entries = [
            (&*first, manifest.as_bytes()),
            (&second, RULES.as_bytes()),
            ("__MACOSX/._r.nyan", &[0]),
        ];
        disk.zip("Base-1.0.zip", &entries);
        assert_eq!(disk.load("a").unwrap(), "base1 a1 Pré");
    }
}

#[test]
fn a_zip_may_not_reach_outside_or_unpack_without_end() {
    let (disk, manifest) = (Disk::new(), manifest("a", "1.0.0", ""));
    for name in ["../r.nyan", "/r.nyan", "x\\..\\..\\r.png", "C:/r.nyan"] {
        disk.zip("a.zip", &[("pack.toml", manifest.as_bytes()), (name, RULES.as_bytes())]);
        disk.refuses("a.zip", "outside-pack", "outside the pack");
    }
    disk.zip("a.zip", &[("pack.toml", manifest.as_bytes()), ("r.nyan", &vec![b' '; 65 << 20])]);
    disk.refuses("a.zip", "limit", "MiB");
}

#[test]
fn a_damaged_zip_loads_as_it_was_or_is_refused() {
    let (disk, manifest) = (Disk::new(), manifest("a", "1.0.0", ""));
    disk.zip("a.zip", &[("pack.toml", manifest.as_bytes()), ("r.nyan", RULES.as_bytes())]);
    let (sound, mut random) = (fs::read(disk.path("a.zip")).unwrap(), fastrand::Rng::with_seed(1));
    for round in 0..300 {
        let (mut bytes, at) = (sound.clone(), random.usize(..sound.len()));
        if round % 5 == 0 {
            bytes.truncate(at)
        } else {
            bytes[at] = random.u8(..)
        }
        disk.write("a.zip", bytes);
        // A damaged name can turn the rule file into an asset.
        assert!(disk.load("a.zip").map_or(true, |found| "a1 Pré".starts_with(&found)));
    }
}

#[cfg(unix)]
#[test]
fn links_may_lead_anywhere_inside_the_pack_and_nowhere_else() {
    use std::os::unix::fs::symlink;
    let disk = Disk::new();
    disk.pack("a", "");
    disk.write("a/rules.txt", RULES);
    disk.write("beyond/r.nyan", "not to be quoted");
    symlink("rules.txt", disk.path("a/r.nyan")).unwrap();
    symlink(".", disk.path("a/loop")).unwrap();
    assert_eq!(disk.load("a").unwrap(), "a1 Pré");
    for target in ["../beyond", "../beyond/r.nyan"] {
        symlink(target, disk.path("a/out.nyan")).unwrap();
        disk.refuses("a", "outside-pack", "out.nyan");
        fs::remove_file(disk.path("a/out.nyan")).unwrap();
    }
}

#[test]
fn a_zips_assets_are_beside_its_rules_whatever_litter_it_has() {
    let (disk, manifest) = (Disk::new(), manifest("base", "1.0.0", ""));
    let rules = b"!version 1\nSign(Icon):\n    image = \"sign.png\"\n";
    let entries: [(_, &[u8]); 4] = [
        (".old/pack.toml", manifest.as_bytes()),
        ("my_mod/pack.toml", manifest.as_bytes()),
        ("my_mod/r.nyan", rules),
        ("my_mod/sign.png", b"picture"),
    ];
    disk.zip("a.zip", &entries);
    let rules = check(Library::default().stack(&[disk.path("a.zip")]).unwrap()).rules.unwrap();
    let bartizan_rules::api::interface::Icon::Button(icon) = rules.media.icons.last().unwrap()
    else {
        panic!()
    };
    assert_eq!(rules.asset(icon.image.as_ref().unwrap()).read().unwrap(), b"picture");
}
