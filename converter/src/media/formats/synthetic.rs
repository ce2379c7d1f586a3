//! Writes small made-up media files, for tests.

fn numbers(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect()
}

fn padded(bytes: &[u8], length: usize) -> Vec<u8> {
    [bytes, &vec![0; length - bytes.len()]].concat()
}

/// An archive of members, each with its extension and number, and a table of its own.
pub(crate) fn drs(members: &[(&str, usize, Vec<u8>)]) -> Vec<u8> {
    let (entries, first) = (64 + 12 * members.len(), 64 + 24 * members.len());
    let mut file =
        [padded(b"Made up.", 40), padded(b"1.00tribe", 16), numbers(&[members.len(), first])]
            .concat();
    for (index, (extension, ..)) in members.iter().enumerate() {
        file.extend(
            format!("{extension:4}").bytes().rev().chain(numbers(&[entries + 12 * index, 1])),
        );
    }
    let mut offset = first;
    for (_, id, bytes) in members {
        file.extend(numbers(&[*id, offset, bytes.len()]));
        offset += bytes.len();
    }
    members.iter().for_each(|(.., bytes)| file.extend(bytes));
    file
}

/// A frame's rows, each as its left margin and its commands.
pub(crate) type Rows = Vec<(u16, Vec<u8>)>;

/// A sprite whose frames share a width, a hotspot and properties.
pub(crate) fn slp(
    width: usize,
    hotspot: [usize; 2],
    properties: usize,
    frames: &[Rows],
) -> Vec<u8> {
    let mut file = [b"2.0N".to_vec(), padded(&numbers(&[frames.len()]), 28)].concat();
    let mut bodies = Vec::new();
    for rows in frames {
        let edges = 32 + 32 * frames.len() + bodies.len();
        let table = edges + 4 * rows.len();
        file.extend(numbers(&[
            table,
            edges,
            0,
            properties,
            width,
            rows.len(),
            hotspot[0],
            hotspot[1],
        ]));
        bodies.extend(rows.iter().flat_map(|(left, _)| u32::from(*left).to_le_bytes()));
        let mut offset = table + 4 * rows.len();
        for (_, commands) in rows {
            bodies.extend(numbers(&[offset]));
            offset += commands.len() + 1;
        }
        bodies.extend(rows.iter().flat_map(|(_, commands)| commands.iter().chain(&[0x0F])));
    }
    [file, bodies].concat()
}

/// Squares of 8 pixels, each filled with its own number as a palette index.
pub(crate) fn squares(count: u8) -> Vec<u8> {
    slp(8, [4, 8], 0, &(0..count).map(|index| vec![(0, vec![0x87, index]); 8]).collect::<Vec<_>>())
}

/// Diamonds, filled likewise.
pub(crate) fn tiles(count: u8) -> Vec<u8> {
    let row = |index: u8, y: u8| {
        (2 * u16::from(y.abs_diff(24)), vec![0x07, 97 - 4 * y.abs_diff(24), index])
    };
    slp(
        97,
        [0, 0],
        0,
        &(0..count).map(|index| (0..49).map(|y| row(index, y)).collect()).collect::<Vec<_>>(),
    )
}

/// Colour `n` is `n, 0, 255 - n`.
pub(crate) fn palette() -> Vec<u8> {
    let colours: String = (0..=255).map(|index| format!("{index} 0 {}\r\n", 255 - index)).collect();
    format!("JASC-PAL\r\n0100\r\n256\r\n{colours}").into_bytes()
}

/// Modes of `masks` masks. The first lets the neighbour show in full, and the rest not at all.
pub(crate) fn blends(modes: usize, masks: usize) -> Vec<u8> {
    let mode =
        [padded(&numbers(&[2353]), 4 + masks + 5 * 2353), vec![128; (masks - 1) * 2353]].concat();
    [numbers(&[modes, masks]), mode.repeat(modes)].concat()
}

/// Four 16-bit samples and a stray byte, after a chunk of odd length, with both sizes overstated.
pub(crate) fn wav() -> Vec<u8> {
    let format = numbers(&[16, 0x1_0001, 22050, 44100, 0x10_0002]);
    [&b"RIFF\xff\xff\0\0WAVEfmt "[..], &format, b"note\x01\0\0\0x\0data\xff\0\0\0", b"12345678!"]
        .concat()
}

/// A DLL with one block of strings for each of `strings`, whose numbers must be 16 or more apart.
pub(crate) fn dll(strings: &[(usize, &str)]) -> Vec<u8> {
    const RVA: usize = 0x1000;
    const FOLDER: usize = 1 << 31;
    let table = |entries: usize| numbers(&[0, 0, 0, entries << 16]);
    let (languages, blocks) = (40 + 8 * strings.len(), 40 + 48 * strings.len());
    let mut tree = [table(1), numbers(&[6, FOLDER | 24]), table(strings.len())].concat();
    let (mut leaves, mut texts) = (Vec::new(), Vec::new());
    for (id, text) in strings {
        let own = languages + leaves.len();
        tree.extend(numbers(&[id / 16 + 1, FOLDER | own]));
        let units: Vec<u16> = text.encode_utf16().collect();
        let block =
            [vec![0; id % 16], vec![units.len() as u16], units, vec![0; 15 - id % 16]].concat();
        leaves.extend(
            [
                table(1),
                numbers(&[1033, own + 24, RVA + blocks + texts.len(), 2 * block.len(), 0, 0]),
            ]
            .concat(),
        );
        texts.extend(block.iter().flat_map(|unit| unit.to_le_bytes()));
    }
    let resources = [tree, leaves, texts].concat();
    let size = resources.len();
    let headers = [
        padded(b"MZ", 0x3C),
        numbers(&[0x40, 0x4550, 0x1_014C, 0, 0, 0, 0x2102_00E0]),
        padded(&numbers(&[0x10B]), 92),
        padded(&numbers(&[16, 0, 0, 0, 0, RVA, size]), 132),
        padded(b".rsrc", 8),
        numbers(&[size, RVA, size, 512]),
    ];
    [padded(&headers.concat(), 512), resources].concat()
}

/// A compressed cabinet.
pub(crate) fn cabinet(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut builder = cab::CabinetBuilder::new();
    let folder = builder.add_folder(cab::CompressionType::MsZip);
    files.iter().for_each(|(name, _)| _ = folder.add_file(*name));
    let mut writer = builder.build(std::io::Cursor::new(Vec::new())).unwrap();
    for (_, bytes) in files {
        std::io::Write::write_all(&mut writer.next_file().unwrap().unwrap(), bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
