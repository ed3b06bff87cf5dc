//! A server's patches to the data files, at login and in play.

use portalspace_base::{CellId, Landblock, RecordId};
use portalspace_dat::{FileKind, Iterations, Library, PatchLayer, Record, Region, Room, Terrain};
use portalspace_game::*;
use portalspace_protocol::message::{
    ClientMessage, DataFile, Interrogation, Patch, PatchRecord, ServerMessage,
};

use crate::{
    peer::{login, pack},
    script::recorded,
    stage::{Host, Stage},
};

const TOWN: &str = "d1_use_far";
const HOME: Landblock = Landblock(0xA9B4);
const REGION: RecordId = RecordId(0x1300_0000);
/// Of a type that no parser reads, so any bytes will do.
const LAYOUT: RecordId = RecordId(0x2100_0001);
const HALL: CellId = CellId(0xA9B4_0101);

fn record(file: DataFile, record: RecordId, bytes: Vec<u8>) -> PatchRecord {
    PatchRecord { file, record_type: 0, record, iteration: 0, compressed: false, bytes }
}

/// A region in which all the land is a metre lower.
fn sunken_region() -> PatchRecord {
    let mut region = Region::clone(&Library::new(pack()).get(()).unwrap());
    region.heights = region.heights.map(|height| height - 1.0);
    record(DataFile::PORTAL, REGION, region.encode(REGION))
}

/// The landblock's terrain, two metres lower.
fn sunken_terrain(landblock: Landblock) -> PatchRecord {
    let mut terrain = Terrain::clone(&Library::new(pack()).get(landblock).unwrap());
    terrain.heights = terrain.heights.map(|height| height - 1);
    let id = Terrain::key(landblock).id;
    record(DataFile::CELL, id, terrain.encode(id))
}

/// A cell record just as the pack has it.
fn unchanged(cell: CellId) -> PatchRecord {
    let id = RecordId(cell.0);
    record(DataFile::CELL, id, pack().cell.read(id).unwrap().unwrap())
}

/// The offer of these records, and of newer ones for `outdated`.
fn offer(records: &[PatchRecord], outdated: &[CellId]) -> ServerMessage {
    let patch = |file, iteration, discard| {
        let download = records.iter().filter(|it| it.file == file).map(|it| it.record).collect();
        Patch { file, iteration, download, discard }
    };
    let mut patches = vec![
        patch(DataFile::PORTAL, 2073, vec![]),
        patch(DataFile::LANGUAGE, 995, vec![]),
        patch(DataFile::CELL, 983, outdated.iter().map(|cell| RecordId(cell.0)).collect()),
    ];
    patches.retain(|patch| patch.download.len() + patch.discard.len() > 0);
    let total_bytes = records.iter().map(|it| it.bytes.len() as u32).sum();
    ServerMessage::DddBegin { total_bytes, patches }
}

impl Stage {
    /// At the character list, having been asked for its versions.
    fn interrogated() -> Self {
        let mut stage = Self::scripted();
        stage.interrogate();
        stage
    }

    fn interrogate(&mut self) {
        self.say(ServerMessage::CharacterList(Default::default()));
        self.say(ServerMessage::DddInterrogation(Interrogation::default()));
        self.run(0.1);
    }

    fn send(&mut self, record: PatchRecord) {
        self.say(ServerMessage::DddData(Some(record)));
        self.run(0.1);
    }

    /// Told that these cell records are outdated, and then let into the world.
    fn entering_with(outdated: &[CellId]) -> Self {
        let mut stage = Self::interrogated();
        stage.say(offer(&[], outdated));
        stage.run(0.1);
        assert_eq!((stage.count("DDD_EndDDD"), stage.requests()), (1, vec![]));
        stage.begin_entering();
        stage
    }

    fn begin_entering(&mut self) {
        for line in recorded(TOWN).into_iter().skip_while(|it| !it.name.ends_with("Description")) {
            self.say_bytes(line.queue, line.bytes);
            if line.name == "SetState" {
                break;
            }
        }
        self.run(2.0);
    }

    /// A later visit, with the layers that this one has stored.
    fn come_again(&self) -> Self {
        let (library, usual) = (Library::new(pack()), login("tester"));
        let layers = self.layers.iter().map(|bytes| PatchLayer::open(bytes.clone()).unwrap());
        for layer in portalspace_dat::stack(usual.data.into(), layers.collect()) {
            library.add_layer(layer);
        }
        let server = portalspace_protocol::transport::Server::new(1, 0.0);
        let mut stage = Self::on(Host::Scripted(server));
        stage.connect(Login { overlay: library.overlay(), quick_start: false, ..usual });
        stage.patched = Some(library);
        stage.run(0.5);
        stage.interrogate();
        stage
    }

    fn reported_versions(&self) -> [u32; 3] {
        let Some((_, ClientMessage::DddInterrogationResponse(versions))) = self.sent.first() else {
            panic!("{:?}", self.sent_names())
        };
        [DataFile::PORTAL, DataFile::CELL, DataFile::LANGUAGE]
            .map(|file| versions.iteration(file).unwrap())
    }

    /// Each with its type of record.
    fn requests(&self) -> Vec<(u32, CellId)> {
        let request = |(_, message): &(f64, ClientMessage)| match *message {
            ClientMessage::DddRequestData { record_type, record } => {
                Some((record_type, CellId(record.0)))
            }
            _ => None,
        };
        self.sent.iter().filter_map(request).collect()
    }

    #[track_caller]
    fn assert_stands_at(&mut self, height: f32) {
        self.until(10.0, |stage| stage.phase() == Phase::World);
        self.run(3.0);
        assert!((self.place().z - height).abs() < 0.02, "{}", self.place());
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        assert!(self.ending().contains(words), "{}", self.ending());
        assert!(self.ending().ends_with("Your data is as it was before."));
        assert_eq!((self.layers.len(), self.count("DDD_EndDDD")), (0, 0));
    }
}

#[test]
fn a_patch_holds_back_the_list_shows_its_progress_and_takes_effect_for_good() {
    let records = [sunken_region(), record(DataFile::LANGUAGE, LAYOUT, vec![1; 50])];
    let first_bytes = records[0].bytes.len() as u64;
    let mut stage = Stage::interrogated();
    assert_eq!(stage.reported_versions(), [2072, 982, 994]);
    // The older record is in the library by now.
    stage.until(1.0, |stage| stage.library.get::<Region>(()).is_ok());
    stage.say(offer(&records, &[]));
    stage.send(records[0].clone());
    let total_bytes = first_bytes + 50;
    let halfway = PatchProgress { bytes: first_bytes, total_bytes, records: 1, total_records: 2 };
    assert_eq!((stage.phase(), stage.game.patch_progress()), (Phase::Connecting, Some(halfway)));
    stage.command(Command::CreateCharacter { name: "Early".into(), sex: Sex::Male });

    // The server hears of the end only once the host has the patch.
    stage.starved = true;
    stage.send(records[1].clone());
    assert_eq!((stage.phase(), stage.count("DDD_EndDDD")), (Phase::Connecting, 0));
    stage.starved = false;
    stage.run(1.0);
    assert_eq!(stage.phase(), Phase::Characters);
    assert_eq!(stage.sent_names(), ["DDD_InterrogationResponse", "DDD_EndDDD"]);
    stage.begin_entering();
    stage.assert_stands_at(93.0);

    let mut again = stage.come_again();
    assert_eq!(again.reported_versions(), [2073, 982, 995]);
    again.begin_entering();
    again.assert_stands_at(93.0);
}

#[test]
fn a_patch_that_is_offered_before_the_list_or_after_a_click_on_a_character_still_comes_first() {
    let list = || {
        let characters = vec![CharacterSummary::default()];
        let list =
            portalspace_protocol::message::CharacterList { characters, ..Default::default() };
        ServerMessage::CharacterList(list)
    };
    let mut stage = Stage::scripted();
    stage.say(offer(&[sunken_region()], &[]));
    stage.say(list());
    assert_eq!(stage.phase(), Phase::Connecting);

    let mut stage = Stage::scripted();
    stage.say(list());
    stage.command(Command::Enter(stage.game.characters()[0].guid));
    stage.say(offer(&[sunken_region()], &[]));
    stage.say(ServerMessage::CharacterEnterWorldServerReady);
    stage.send(sunken_region());
    assert_eq!((stage.phase(), stage.count("CharacterEnterWorld")), (Phase::Characters, 0));
}

#[test]
fn what_ace_lists_but_never_sends_is_not_waited_for_and_what_was_not_listed_is_not_taken() {
    let mut stage = Stage::interrogated();
    let list_of_patches = record(DataFile::PORTAL, Iterations::ID, vec![]);
    stage.say(offer(&[list_of_patches, sunken_region()], &[]));
    stage.send(sunken_terrain(HOME));
    stage.send(sunken_region());
    assert_eq!(stage.phase(), Phase::Characters);
    assert_eq!(PatchLayer::open(stage.layers[0].clone()).unwrap().keys(), [Region::key(())]);
}

#[test]
fn a_patch_that_is_cut_off_is_not_taken_and_says_how_far_it_came() {
    let halfway = || {
        let mut stage = Stage::interrogated();
        stage.say(offer(&[sunken_region(), record(DataFile::LANGUAGE, LAYOUT, vec![1])], &[]));
        stage.send(sunken_region());
        stage.frame_rate = 2;
        stage
    };
    let refusal = ServerMessage::DddError { record_type: 0, record: LAYOUT, error: 1 };
    for (message, cause) in [
        (ServerMessage::DddEnd, "the server ended it"),
        (ServerMessage::DddData(None), "the server cannot find one"),
        (refusal, "the server cannot find one"),
    ] {
        let mut stage = halfway();
        stage.say(message);
        stage.assert_refused(&format!("it was cut off after 1 of 2 records ({cause})"));
    }

    let mut stage = halfway();
    assert!(stage.until(122.0, |stage| stage.phase() == Phase::Ended) > 119.0);
    stage.assert_refused("after 1 of 2 records (no more came for two minutes)");

    let mut stage = halfway();
    stage.host = Host::Silent;
    stage.until(32.0, |stage| stage.phase() == Phase::Ended);
    stage.assert_refused("after 1 of 2 records (nothing has come from the server for 30 seconds)");
}

#[test]
fn a_corrupt_record_is_named_and_spoils_its_whole_patch() {
    let sound = sunken_region();
    for (corrupt, cause) in [
        (PatchRecord { compressed: true, ..sound.clone() }, "does not unpack"),
        (PatchRecord { bytes: sound.bytes[..99].to_vec(), ..sound.clone() }, "it is malformed"),
        (PatchRecord { bytes: vec![0; 99], ..sound }, "a record is blank"),
    ] {
        let records = [record(DataFile::LANGUAGE, LAYOUT, vec![1]), corrupt];
        let mut stage = Stage::interrogated();
        stage.say(offer(&records, &[]));
        records.into_iter().for_each(|record| stage.send(record));
        stage.assert_refused("record 0x13000000 of the portal file cannot be used");
        stage.assert_refused(cause);
    }
}

#[test]
fn a_patch_may_pass_neither_its_own_stated_size_nor_the_overlays_limit() {
    let mut stage = Stage::interrogated();
    stage.say(offer(&[record(DataFile::LANGUAGE, LAYOUT, vec![1; 9])], &[]));
    stage.send(record(DataFile::LANGUAGE, LAYOUT, vec![1; 10]));
    stage.assert_refused("it is larger than the 9 bytes that the server announced");

    let mut stage = Stage::interrogated();
    stage.say(ServerMessage::DddBegin { total_bytes: 299_000_001, patches: vec![] });
    stage.assert_refused("it is 300 MB, and one server's patches may take only 256 MB in all");

    let mut stage = Stage::on(Host::Scripted(portalspace_protocol::transport::Server::new(1, 0.0)));
    let mut nearly_full = login("tester");
    nearly_full.overlay.bytes = MAX_OVERLAY_BYTES - 100;
    stage.connect(nearly_full);
    stage.run(0.5);
    stage.say(offer(&[sunken_region()], &[]));
    stage.assert_refused("only 256 MB in all");
}

#[test]
fn a_server_that_has_gone_back_to_older_files_is_explained() {
    let mut stage = Stage::interrogated();
    stage.say(offer(&[sunken_region()], &[]));
    stage.send(sunken_region());
    let mut again = stage.come_again();
    again.say(ServerMessage::AccountBoot { reason: Some(" because they are newer".into()) });
    assert!(again.ending().contains("(portal 2073, cell 982, language 994). That counts the"));
    assert!(again.ending().contains("remove those patches"), "{}", again.ending());
}

#[test]
fn outdated_ground_is_fetched_before_the_player_stands_on_it_and_only_once() {
    let [terrain, info] = [0xFFFF, 0xFFFE].map(|index| HOME.cell(index));
    let (in_sight, beyond) = (Landblock(0xB4B4), Landblock(0xB5B4));
    let far = [in_sight.cell(0xFFFF), in_sight.cell(0x100), beyond.cell(0xFFFF)];
    let mut stage = Stage::entering_with(&[&far[..], &[HALL, info, terrain]].concat());
    assert_eq!(stage.requests(), [(1, terrain), (3, HALL), (1, far[0])]);
    assert_eq!((stage.phase(), stage.game.cells_awaited()), (Phase::Loading, 3));
    for record in [unchanged(info), sunken_terrain(HOME)] {
        stage.send(record);
    }
    stage.run(5.0);
    assert_eq!((stage.phase(), stage.game.cells_awaited()), (Phase::Loading, 1));
    stage.send(unchanged(HALL));
    stage.send(sunken_terrain(in_sight));
    stage.assert_stands_at(92.0);

    let mut again = stage.come_again();
    assert_eq!(again.reported_versions(), [2072, 983, 994]);
    assert_eq!(again.patched.as_ref().unwrap().overlay().outdated, far[1..]);
    again.begin_entering();
    again.assert_stands_at(92.0);
    assert_eq!(again.requests(), []);
}

#[test]
fn only_a_few_records_are_asked_for_at_a_time() {
    let rooms: Vec<_> = (0x100..0x140).map(|index| HOME.cell(index)).collect();
    let mut stage = Stage::entering_with(&rooms);
    assert_eq!(stage.requests().len(), 16);
    let (_, cell) = stage.requests()[0];
    let room = Room { cell, ..Room::clone(&Library::new(pack()).get(HALL).unwrap()) };
    stage.send(record(DataFile::CELL, RecordId(cell.0), room.encode(RecordId(cell.0))));
    assert_eq!(stage.requests().len(), 17);
}

#[test]
fn ground_that_does_not_come_sound_leaves_the_older_and_is_asked_for_at_the_next_login() {
    let terrain = HOME.cell(0xFFFF);
    let corrupt = PatchRecord { compressed: true, ..sunken_terrain(HOME) };
    let refusal = ServerMessage::DddError { record_type: 1, record: corrupt.record, error: 1 };
    for (answer, cause) in [
        (Some(ServerMessage::DddData(Some(corrupt))), "0xA9B4FFFF of the cell file cannot be used"),
        (Some(refusal), "the server refuses"),
        (None, "the server does not answer"),
    ] {
        let mut stage = Stage::entering_with(&[terrain]);
        stage.frame_rate = 10;
        answer.into_iter().for_each(|message| stage.say(message));
        stage.until_heard(20.0, cause);
        stage.assert_stands_at(94.0);
        let mut again = stage.come_again();
        again.begin_entering();
        assert_eq!(again.requests(), [(1, terrain)]);
    }
}

#[test]
fn a_cell_record_that_comes_unasked_changes_the_ground_underfoot_and_no_other_record_is_taken() {
    let mut stage = Stage::entered(TOWN);
    stage.send(sunken_region());
    stage.send(sunken_terrain(HOME));
    stage.assert_stands_at(92.0);
    let keys = stage.layers.iter().flat_map(|it| PatchLayer::open(it.clone()).unwrap().keys());
    assert!(keys.map(|key| key.file).eq([FileKind::Cell]));
    assert_eq!(stage.requests(), []);
}
