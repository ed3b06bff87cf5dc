//! Files with a stretch of zeros, such as a broken download leaves.

use portalspace_base::RecordId;
use portalspace_dat::*;

use crate::bundled;

/// The reference pack, with `spoil` done to the file of one kind.
fn chosen(spoiled: FileKind, spoil: impl Fn(&mut Vec<u8>)) -> Chosen {
    let files = FileKind::ALL.map(|kind| {
        let mut bytes = bundled(kind);
        if kind == spoiled {
            spoil(&mut bytes);
        }
        (format!("game/{}", kind.usual_name()), bytes)
    });
    choose(files).unwrap()
}

fn entries(bytes: &[u8]) -> Vec<Entry> {
    Container::open(bytes.to_vec()).unwrap().entries().map(Result::unwrap).collect()
}

/// Zeroes the first block of each record that `which` picks by its place in the directory.
fn wipe(bytes: &mut [u8], which: impl Fn(usize, &Entry) -> bool) {
    let block = Container::open(bytes.to_vec()).unwrap().header().block_size as usize;
    for (place, entry) in entries(bytes).iter().enumerate() {
        if which(place, entry) {
            bytes[entry.offset as usize..][..block].fill(0);
        }
    }
}

#[test]
fn a_spot_check_refuses_a_needed_file_by_name_and_leaves_out_another() {
    assert_eq!(chosen(FileKind::Portal, |_| {}).spot_checked().unwrap().paths.len(), 4);
    for kind in [FileKind::Portal, FileKind::Cell] {
        let spoiled = chosen(kind, |bytes| wipe(bytes, |place, _| (150..250).contains(&place)));
        let message = spoiled.spot_checked().err().unwrap().to_string();
        assert!(
            message.contains(&format!("game/{}: it is damaged", kind.usual_name())),
            "{message}"
        );
    }
    let rest = chosen(FileKind::HighRes, |bytes| wipe(bytes, |place, _| place == 0));
    let Chosen { files, paths, rejected } = rest.spot_checked().unwrap();
    assert_eq!((files.high_res.is_none(), paths.len()), (true, 3));
    assert_eq!(rejected[0].path, "game/client_highres.dat");
}

#[test]
fn damage_that_is_met_later_is_reported_once_for_its_own_file() {
    let textures = entries(&bundled(FileKind::HighRes));
    let Chosen { mut files, .. } =
        chosen(FileKind::HighRes, |bytes| wipe(bytes, |place, _| place < 2));
    files.portal =
        Container::open(ContainerWriter::new(FileKind::Portal, 1).into_bytes().unwrap()).unwrap();
    let library = Library::new(files);
    assert_eq!(library.get::<Texture>(RecordId(0x0600_FFFF)), Err(Missing::Absent));
    assert_eq!(library.take_damage(), []);
    for entry in &textures[..2] {
        assert!(matches!(library.get::<Texture>(entry.id), Err(Missing::Broken(_))));
    }
    assert_eq!(Vec::from_iter(library.take_damage().iter().map(|it| it.file)), [FileKind::HighRes]);
    assert_eq!(library.take_damage(), []);
}
