//! ACE patching the portal file at login, and sending cell records in play.

use portalspace_base::{Landblock, RecordId};
use portalspace_dat::{ContractTable, LandblockInfo, PatchLayer, Terrain, Texture};
use portalspace_game::{DataIterations, PatchProgress, Phase};
use portalspace_protocol::message::ClientMessage;

use crate::replay::Replay;

const ICON: RecordId = RecordId(0x0600_10A4);
const HOME: Landblock = Landblock(0xA9B4);

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn aces_patch_is_shown_taken_and_acknowledged_and_its_cell_records_follow() {
    let mut replay = Replay::of("dat_patching");
    let versions = replay.play_to_request("DDD_InterrogationResponse");
    replay.play_through("DDD_BeginDDD");
    assert_eq!(replay.sent.iter().map(|it| &it.1).collect::<Vec<_>>(), [&versions]);
    for (records, bytes) in [(0, 0), (1, 1018), (2, 1051)] {
        let expected = PatchProgress { bytes, total_bytes: 3576, records, total_records: 3 };
        assert_eq!(replay.game.patch_progress(), Some(expected));
        assert_eq!((replay.phase(), replay.count("DDD_EndDDD")), (Phase::Connecting, 0));
        replay.play_through("DDD_DataMessage");
    }
    let end = replay.play_to_request("DDD_EndDDD");
    assert_eq!((&replay.sent[1].1, end), (&ClientMessage::DddEnd, ClientMessage::DddEnd));
    assert_eq!((replay.phase(), replay.game.patch_progress()), (Phase::Characters, None));
    let patched = DataIterations { portal: 2073, cell: 982, language: 994 };
    assert_eq!(replay.game.data_versions(), patched);
    replay.until(1.0, |stage| {
        stage.library.get::<ContractTable>(()).is_ok()
            && stage.library.get::<Texture>(ICON).is_ok_and(|icon| icon.width == 32)
    });

    replay.play_to_world();
    let heights = replay.library.get::<Terrain>(HOME).unwrap().heights;
    replay.play_to_end();
    replay.run(1.0);
    let stored = replay.layers.iter().flat_map(|it| PatchLayer::open(it.clone()).unwrap().keys());
    let expected =
        [ICON.0, 0x0E00_0003, 0x0E00_001D, 0xA9B4_FFFE, 0xA9B4_FFFF, 0xA9B4_FFFE, 0xA9B4_0100];
    assert_eq!(stored.map(|key| key.id.0).collect::<Vec<_>>(), expected);
    assert_ne!(replay.library.get::<Terrain>(HOME).unwrap().heights, heights);
    assert!(replay.library.get::<LandblockInfo>(HOME).unwrap().objects.len() > 100);
    // The patch named no cell record, and a server may boot a client that asks for one.
    assert_eq!((replay.phase(), replay.count("DDD_RequestDataMessage")), (Phase::World, 0));
    assert!(!replay.heard("could not be fetched"));
}
