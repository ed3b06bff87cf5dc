//! The page, the data files and the list of servers.

use std::io::Read;

use portalspace_relay::{Content, DataFile, PageFile, Server};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Backend, Rig, config};

const WASM: &str = "/app-0123456789abcdef_bg.wasm";

fn data() -> Vec<u8> {
    (0..200_000u32).map(|n| (n % 251) as u8).collect()
}

async fn start(flags: &[&str]) -> (Rig, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("renamed.bin");
    std::fs::write(&path, data()).unwrap();
    std::fs::write(folder.path().join("secret.txt"), "secret").unwrap();
    let mut config = config(flags);
    config.data = vec![
        DataFile { name: "disk.dat".into(), content: Content::Path(path) },
        DataFile { name: "memory.dat".into(), content: Content::Bytes(data().into()) },
    ];
    config.page = vec![
        PageFile::compressed("index.html".into(), "<p>".repeat(100).into()),
        PageFile { name: WASM[1..].into(), bytes: data().into(), gzip: Some("ready-made".into()) },
    ];
    (Rig::with(config).await, folder)
}

#[tokio::test]
async fn the_page_is_compressed_cacheable_and_under_a_strict_policy() {
    let (rig, _folder) = start(&[]).await;
    let plain = rig.at.get("/?x=1", &[("accept-encoding", "gzip;q=0")]).await;
    assert_eq!(plain.text(), "<p>".repeat(100));
    assert_eq!(plain.header("cache-control"), Some("no-cache"));
    let policy = plain.header("content-security-policy").unwrap();
    assert!(policy.starts_with("default-src 'none'; script-src 'self' 'wasm-unsafe-eval';"));
    assert!(!policy.contains("'unsafe-") && !policy.contains('*'));

    assert!(policy.ends_with("frame-ancestors 'none'") && !policy.contains("worker-src blob:"));
    let frame = rig.at.get("/addons/sandbox/frame.html", &[]).await;
    let policy = frame.header("content-security-policy").unwrap();
    assert!(policy.starts_with("sandbox allow-scripts; default-src 'none';"), "{policy}");

    let packed = rig.at.get("/", &[("accept-encoding", "br, gzip")]).await;
    assert_eq!(packed.header("content-encoding"), Some("gzip"));
    assert_ne!(packed.header("etag"), plain.header("etag"));
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(&*packed.body).read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain.body);

    let again = rig.at.get("/", &[("if-none-match", plain.header("etag").unwrap())]).await;
    assert_eq!((again.status, again.body.len()), (304, 0));

    let wasm = rig.at.get(WASM, &[("accept-encoding", "gzip")]).await;
    assert_eq!(wasm.text(), "ready-made");
    assert_eq!(wasm.header("content-type"), Some("application/wasm"));
    assert!(wasm.header("cache-control").unwrap().contains("immutable"));
    assert_eq!(rig.at.get(WASM, &[]).await.body, data());
    assert_eq!(rig.at.request("POST", "/", &[]).await.status, 405);
}

#[tokio::test]
async fn data_is_served_whole_or_by_range_and_never_compressed() {
    let (rig, _folder) = start(&[]).await;
    for path in ["/data/disk.dat", "/data/MEMORY.dat"] {
        let whole = rig.at.get(path, &[("accept-encoding", "gzip")]).await;
        assert_eq!((whole.status, whole.header("content-encoding")), (200, None));
        assert_eq!(whole.body, data());
        let head = rig.at.request("HEAD", path, &[]).await;
        assert_eq!((head.header("content-length"), head.body.len()), (Some("200000"), 0));

        for (range, first, last) in [
            ("bytes=0-0", 0, 0),
            ("bytes=1000-150000", 1000, 150_000),
            ("bytes=199990-", 199_990, 199_999),
            ("bytes=-5", 199_995, 199_999),
            ("bytes=7-18446744073709551615", 7, 199_999),
        ] {
            let part = rig.at.get(path, &[("range", range)]).await;
            assert_eq!(part.status, 206);
            assert_eq!(
                part.header("content-range").unwrap(),
                format!("bytes {first}-{last}/200000")
            );
            assert_eq!(part.body, data()[first..=last]);
        }
        for (range, status) in
            [("bytes=200000-", 416), ("bytes=-0", 416), ("bytes=9-1", 200), ("bytes=0-1,4-5", 200)]
        {
            assert_eq!(rig.at.get(path, &[("range", range)]).await.status, status, "{range}");
        }

        let etag = whole.header("etag").unwrap();
        assert_eq!(rig.at.get(path, &[("if-none-match", etag)]).await.status, 304);
        for (held, status) in [(etag, 206), ("\"older\"", 200)] {
            let headers = [("range", "bytes=0-1"), ("if-range", held)];
            assert_eq!(rig.at.get(path, &headers).await.status, status);
        }
    }
}

#[tokio::test]
async fn data_is_cached_for_good_only_under_its_present_version() {
    let (rig, _folder) = start(&[]).await;
    let plain = rig.at.get("/data/disk.dat", &[]).await;
    let version = plain.header("etag").unwrap().trim_matches('"');
    for (query, for_good) in
        [(format!("?v={version}"), true), ("?v=0".into(), false), ("".into(), false)]
    {
        let reply = rig.at.get(&format!("/data/disk.dat{query}"), &[]).await;
        assert_eq!(reply.header("cache-control").unwrap().contains("immutable"), for_good);
    }
}

#[tokio::test]
async fn nothing_else_is_served() {
    let (rig, _folder) = start(&[]).await;
    for path in [
        "/data/",
        "/data/secret.txt",
        "/data/renamed.bin",
        "/data/disk.dat/../secret.txt",
        "/data/%2e%2e%2fsecret.txt",
        "/%ff%00",
        "/secret.txt",
    ] {
        assert_eq!(rig.at.get(path, &[]).await.status, 404, "{path}");
    }
}

#[tokio::test]
async fn data_goes_through_a_proxy_only_when_shared() {
    for (flag, status, listed) in [("--trusted-proxy=127.0.0.1", 403, 0), ("--share-data", 200, 2)]
    {
        let (rig, _folder) = start(&[flag, "--allow-host=play.example"]).await;
        for header in [("x-forwarded-for", "192.0.2.1"), ("host", "play.example")] {
            assert_eq!(rig.at.get("/data/disk.dat", &[header]).await.status, status);
            let catalogue = rig.at.get("/servers.json", &[header]).await.json();
            assert_eq!(catalogue["data"].as_array().unwrap().len(), listed);
        }
    }
}

#[tokio::test]
async fn a_page_on_an_allowed_static_host_may_read_the_list_and_the_data() {
    let (rig, _folder) = start(&["--allow-origin=https://pages.example"]).await;
    let origin = [("origin", "https://pages.example")];
    for path in ["/servers.json", "/data/disk.dat"] {
        let preflight = rig.at.request("OPTIONS", path, &origin).await;
        assert!(preflight.header("access-control-allow-headers").unwrap().contains("If-Range"));
        let reply = rig.at.get(path, &origin).await;
        assert!(reply.header("access-control-expose-headers").unwrap().contains("ETag"));
        for reply in [preflight, reply] {
            assert_eq!(reply.header("access-control-allow-origin"), Some("https://pages.example"));
            assert_eq!(reply.header("vary"), Some("Origin"));
        }
        let foreign = rig.at.get(path, &[("origin", "https://other.example")]).await;
        assert_eq!((foreign.status, foreign.header("access-control-allow-origin")), (403, None));
    }
}

#[tokio::test]
async fn the_list_tells_the_page_what_there_is() {
    let practice = Backend::new().await;
    let mut config = config(&["--allow-insecure"]);
    config.servers.push(Server::practice("Practice", "No account needed", practice.address()));
    config.data.push(DataFile { name: "a.dat".into(), content: Content::Bytes("abc".into()) });
    let rig = Rig::with(config).await;
    let file = rig.at.get("/data/a.dat", &[]).await;
    let expected = json!({
        "servers": [
            { "name": "Practice", "path": "/ws/Practice", "practice": true, "description": "No account needed" },
            { "name": "Test", "path": "/ws/Test", "practice": false, "description": "" },
        ],
        "data": [{ "name": "a.dat", "size": 3, "etag": file.header("etag") }],
        "allowInsecure": true,
        "forbiddenToAddOns": [],
    });
    assert_eq!(rig.at.get("/servers.json", &[]).await.json(), expected);
}
