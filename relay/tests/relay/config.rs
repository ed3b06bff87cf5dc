//! Flags, the TOML file and `Servers.xml`. Listed addresses are only parsed, never contacted.

use portalspace_relay::{Args, Relay};
use serde_json::Value;

use crate::support::{Backend, Rig, config};

const TOML: &str = r#"
allow-insecure = true
max-connections = 1
server = ["Short=192.0.2.1:9000", { name = "Café", address = "192.0.2.2:9000", description = "Long" }]
"#;

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<ArrayOfServerItem>
  <ServerItem>
    <id>1</id>
    <name>Café</name>
    <description>Fish &amp; chips</description>
    <server_host>192.0.2.1</server_host>
    <server_port>9000</server_port>
    <website_url/>
  </ServerItem>
</ArrayOfServerItem>
"#;

/// The servers that a relay offers, without the rig's own.
async fn servers(flag: &str, file: impl AsRef<[u8]>, more: &[&str]) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    std::fs::write(&path, file).unwrap();
    let rig = Rig::start(&[&[flag, path.to_str().unwrap()], more].concat()).await;
    let mut servers =
        rig.at.get("/servers.json", &[]).await.json()["servers"].as_array().unwrap().clone();
    servers.pop();
    servers
}

async fn listed_names(entries: &[String], more: &[&str]) -> Vec<Value> {
    let list = format!("<ArrayOfServerItem>{}</ArrayOfServerItem>", entries.join("\n"));
    servers("--server-list", list, more).await.iter().map(|server| server["name"].clone()).collect()
}

fn entry(name: &str, host: &str, port: &str) -> String {
    format!(
        "<ServerItem><name>{name}</name><server_host>{host}</server_host><server_port>{port}</server_port></ServerItem>"
    )
}

fn ways_to_save(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        text.into(),
        marked.clone().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\n  {}", text.replace('\n', " \t\n")).into(),
        text.replace(' ', "\u{a0}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(text).0.into(),
    ]
}

#[tokio::test]
async fn toml_is_read_however_it_was_saved_or_typed() {
    let typed = TOML
        .replace("allow-insecure = true", "Allow_Insecure=\"True\"")
        .replace("= 1", "= \" 1 \"")
        .replace("name = \"Café\"", "NAME = ' Café '")
        .replace("Short=", " Short = ");
    for file in ways_to_save(TOML).into_iter().chain([typed.into()]) {
        let servers = servers("--config", file, &[]).await;
        assert_eq!(
            [&servers[0]["name"], &servers[1]["name"], &servers[1]["description"]],
            ["Short", "Café", "Long"]
        );
    }
}

#[tokio::test]
async fn xml_is_read_however_it_was_saved_or_typed() {
    let typed = XML
        .replace("ServerItem", "serveritem")
        .replace("server_host", "Server_Host")
        .replace("192.0.2.1", "\n 192.0.2.1 ")
        .replace("<server_port>9000</server_port>", "<server_port xsi:nil=\"true\"/>")
        .replace("Fish &amp; chips", "<![CDATA[Fish & chips]]>");
    for file in ways_to_save(XML).into_iter().chain([typed.into()]) {
        let servers = servers("--server-list", file, &[]).await;
        assert_eq!([&servers[0]["name"], &servers[0]["description"]], ["Café", "Fish & chips"]);
    }
}

#[tokio::test]
async fn the_file_sets_limits_and_flags_overrule_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("relay.toml");
    std::fs::write(folder.path().join("list.xml"), XML).unwrap();
    std::fs::write(&path, "max-connections = 1\nserver-list = 'list.xml'").unwrap();
    let file = format!("--config={}", path.display());

    let rig = Rig::start(&[&file]).await;
    assert_eq!(rig.at.get("/servers.json", &[]).await.json()["servers"][0]["name"], "Café");
    let _first = rig.at.try_join("/ws/Test", &[]).await.unwrap();
    assert!(rig.at.try_join("/ws/Test", &[]).await.unwrap().farewell().await.contains("full"));

    let rig = Rig::start(&[&file, "--max-connections=2"]).await;
    let _first = rig.at.try_join("/ws/Test", &[]).await.unwrap();
    rig.at.try_join("/ws/Test", &[]).await.unwrap().greet(&rig.backend).await;
}

#[test]
fn mistakes_in_the_file_are_named_with_their_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, line, cause) in [
        ("\r\n\r\nmax-conections = 5", 3, "unknown setting \"max-conections\""),
        ("\nmax-connections = 0", 2, "0 is not in 1.."),
        ("idle-timeout = 'soon'", 1, "a number of seconds"),
        ("share-data = 'perhaps'", 1, "true or false"),
        ("listen = ['a', 'b']", 1, "expected one value"),
        ("listen = “127.0.0.1:80”", 1, "straight quotes"),
        ("data = \"C:\\Games\"", 1, "'single quotes'"),
        ("allow-origin = [\n'https://a.example',\n'b.example']", 3, "such as https://"),
        ("[[server]]\nname = 'A'\naddress = '192.0.2.1:65535'", 3, "not a port"),
        ("\n[[server]]\nname = 'A'", 2, "needs address"),
        ("[[server]]\naddress = '192.0.2.1:9000'\nshare-data = true", 3, "above the first"),
        ("share-data = true\nshare-data = false", 2, "duplicate"),
        ("share-data = true\nshare_data = false", 2, "another spelling"),
    ] {
        std::fs::write(&file, text).unwrap();
        let args = Args::parse(["--config", file.path().to_str().unwrap()]).unwrap();
        let error = args.resolve().err().unwrap().to_string();
        assert!(error.contains(&format!(", line {line}: ")) && error.contains(cause), "{error}");
        assert_eq!(error.lines().count(), 1);
    }
}

#[tokio::test]
async fn a_bad_entry_costs_only_itself() {
    let good = |name| entry(name, "192.0.2.1", "9000");
    let entries = [
        good("First"),
        good("Fish & chips"),
        good(""),
        good(".."),
        good("FIRST"),
        good(&"<b>".repeat(100_000)),
        entry("No host", "", "9000"),
        entry("URL", "http://192.0.2.1/", "9000"),
        entry("Everybody", "224.0.2.1", "9000"),
        entry("Bad port", "192.0.2.1", "nine"),
        format!("<!-- {} -->", good("Retired")),
        good("Unclosed").replace("</ServerItem>", ""),
        good("Last"),
    ];
    assert_eq!(listed_names(&entries, &[]).await, ["First", "Last"]);
}

#[tokio::test]
async fn listed_servers_on_loopback_need_the_operators_word() {
    let entries = ["127.0.0.1", "localhost", "::ffff:127.0.0.1", "192.0.2.1"]
        .map(|host| entry(host, host, "9000"));
    assert_eq!(listed_names(&entries, &[]).await, ["192.0.2.1"]);
    assert_eq!(listed_names(&entries, &["--allow-private-servers"]).await.len(), 4);
}

#[tokio::test]
async fn a_relay_that_cannot_start_says_why() {
    let (rig, server) = (Rig::start(&[]).await, Backend::new().await.flag());
    let taken = format!("--listen={}", rig.at.0);
    for (flags, cause) in [
        (&[][..], "no usable server"),
        (&[&*server, &server], "another server has this name"),
        (&[&server, "--tls-key=key.pem"], "must be given together"),
        (&[&server, &taken], "cannot listen on 127.0.0.1:"),
    ] {
        let error = Relay::bind(config(flags)).await.err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
