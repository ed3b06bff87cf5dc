//! Files as people have them.

use portalspace_dat::{FileKind::*, *};

use crate::set_word;

fn file(kind: FileKind) -> Vec<u8> {
    ContainerWriter::new(kind, 1).into_bytes().unwrap()
}

fn german() -> Vec<u8> {
    let mut bytes = file(Language);
    set_word(&mut bytes, 0x150, 3);
    bytes
}

/// The chosen paths, or the message.
fn outcome(offered: &[(&str, Vec<u8>)]) -> Result<Vec<String>, String> {
    let chosen = choose(offered.iter().map(|(path, bytes)| (path.to_string(), bytes.clone())));
    Ok(chosen.map_err(|e| e.to_string())?.paths.into_iter().map(|(_, path)| path).collect())
}

#[test]
fn files_are_known_by_their_headers_whatever_their_names() {
    let offered = [
        ("readme.txt", b"hello".to_vec()),
        ("client_portal.dat", file(Cell)),
        ("Copy of cell.bak", file(Portal)),
        ("client_local_Deutsch.dat", german()),
    ];
    assert_eq!(outcome(&offered).unwrap(), [offered[2].0, offered[1].0, offered[3].0]);
}

#[test]
fn the_usual_name_wins_then_the_nearest_folder_then_english() {
    let offered = [
        ("Games/AC/CLIENT_PORTAL.DAT", file(Portal)),
        ("Games/AC/Client_Cell_1.dat", file(Cell)),
        ("Games/AC/client_local_English.dat", file(Language)),
        ("Games/AC/client_local_Deutsch.dat", german()),
        ("Games/AC/client_local_English (1).dat", file(Language)),
        ("Games/AC/old/client_portal.dat", file(Portal)),
        ("client_portal - Copy.dat", file(Portal)),
        ("client_cell_1.dat", file(Cell)),
    ];
    assert_eq!(outcome(&offered).unwrap(), [offered[0].0, offered[1].0, offered[2].0]);
}

#[test]
fn a_tie_asks_and_prints_paths_harmlessly() {
    let offered =
        [("b\x1b/client_portal.dat", file(Portal)), ("a/client_portal.dat", file(Portal))];
    let message = outcome(&offered).unwrap_err();
    assert!(
        message.ends_with("folder\n  a/client_portal.dat\n  b\\u{1b}/client_portal.dat"),
        "{message}"
    );
}

#[test]
fn an_unusable_file_is_named_with_its_cause() {
    let mut old = vec![0; 2048];
    set_word(&mut old, 0x12C, 0x5442);
    for (path, bytes, cause) in [
        ("client_portal.dat", file(Portal)[..2000].to_vec(), "cut short, at 2000 of 4096 bytes"),
        ("client_portal.dat", file(Portal)[..100].to_vec(), "cut short, with only 100 bytes"),
        ("client_portal.dat", vec![], "cut short, with only 0 bytes"),
        ("client_portal.dat", vec![7; 5000], "not an Asheron's Call data file"),
        ("client_portal.dat", file(HighRes), "really the high-resolution file"),
        ("ac-updates.zip", b"PK\x03\x04....".to_vec(), "a zip archive"),
        ("portal.dat", old, "from before Throne of Destiny"),
    ] {
        let offered = [(path, bytes), ("client_cell_1.dat", file(Cell)), ("a.exe", vec![1; 999])];
        let message = outcome(&offered).unwrap_err();
        let expected = format!("no usable client_portal.dat was found\n  {path}: it is {cause}");
        assert!(message.starts_with(&expected) && message.lines().count() == 2, "{message}");
    }
    assert_eq!(
        outcome(&[("p", file(Portal))]).unwrap_err(),
        "no usable client_cell_1.dat was found"
    );
}

#[test]
fn a_stray_copy_does_not_stand_in_for_a_damaged_file() {
    let cut = file(Portal)[..2000].to_vec();
    let offered = [("client_portal.dat", cut), ("mod.dat", file(Portal)), ("c", file(Cell))];
    assert!(outcome(&offered).unwrap_err().contains("cut short"));
}

#[test]
fn a_damaged_optional_file_is_only_a_warning() {
    let cut = file(HighRes)[..2000].to_vec();
    let offered = [("p", file(Portal)), ("c", file(Cell)), ("client_highres.dat", cut)];
    let chosen = choose(offered.map(|(path, bytes)| (path.to_owned(), bytes))).unwrap();
    assert!(chosen.files.high_res.is_none());
    assert!(chosen.rejected[0].to_string().starts_with("client_highres.dat: it is cut short"));
}

#[test]
fn a_parent_folder_with_spaces_and_accents_opens() {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().join("Mes jeux préférés/Asheron's Call");
    std::fs::create_dir_all(&folder).unwrap();
    portalspace_fixtures::write_pack(&folder);
    #[cfg(unix)]
    std::os::unix::fs::symlink(top.path(), folder.join("loop")).unwrap();

    let chosen = open_folder(top.path()).unwrap();
    assert!(chosen.paths.iter().all(|(_, path)| top.path().join(path).is_file()));
    let report = check(&chosen.files, |_| ());
    assert_eq!((report.files.len(), report.failed), (4, 0));

    let message = open_folder(&top.path().join("nowhere")).err().unwrap().to_string();
    assert!(message.contains("nowhere: it could not be read"), "{message}");
}
