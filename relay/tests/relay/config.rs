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
        format!("\n  {}", text.replace('\n', " \t\n")).into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

/// The one line with which a relay refuses to start from `contents`.
fn refusal(flag: &str, contents: impl AsRef<[u8]>) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    let args = Args::parse([flag, file.path().to_str().unwrap()]).unwrap();
    let error = args.resolve().err().unwrap().to_string();
    assert_eq!(error.lines().count(), 1);
    error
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
    let others =
        [typed, XML.replace('\n', "\r"), XML.replace("  ", "\u{a0} ").replace('é', "&#233;")];
    for file in ways_to_save(XML).into_iter().chain(others.map(String::into_bytes)) {
        let servers = servers("--server-list", file, &[]).await;
        assert_eq!([&servers[0]["name"], &servers[0]["description"]], ["Café", "Fish & chips"]);
    }
}

#[tokio::test]
async fn a_list_gives_rules_and_web_links_but_not_the_operators_addresses() {
    let details = "<emu>gdl</emu><type>PvP</type><status>Stable</status>\
                   <DiscordUrl>https://chat.example/a</DiscordUrl><website_url>LINK</website_url>";
    for (given, link) in [
        ("http://a.example/b?c", Some("http://a.example/b?c")),
        ("a.example", Some("https://a.example")),
        ("WIP", None),
        ("javascript://a.example/%0aalert(1)", None),
        ("https://bank.example@a.example", None),
    ] {
        let list = XML.replace("<website_url/>", &details.replace("LINK", given));
        let mut expected = serde_json::json!({
            "name": "Café", "path": "/ws/Caf%C3%A9", "practice": false, "description": "Fish & chips",
            "emulator": "GDLE", "rules": "PvP", "status": "Stable", "discord": "https://chat.example/a",
        });
        if let Some(link) = link {
            expected["website"] = link.into();
        }
        assert_eq!(servers("--server-list", list, &[]).await, [expected]);
    }
}

#[test]
fn an_encoding_that_no_mark_names_is_refused_at_its_first_fault() {
    for (flag, text, line_of_accent) in [("--config", TOML, 4), ("--server-list", XML, 5)] {
        for (bytes, line) in [
            (encoding_rs::WINDOWS_1252.encode(text).0.into_owned(), line_of_accent),
            (text.replace('é', "e").encode_utf16().flat_map(u16::to_be_bytes).collect(), 1),
        ] {
            let error = refusal(flag, bytes);
            assert!(error.contains(&format!(", line {line}: this is not UTF-8 text")), "{error}");
        }
    }
}

#[test]
fn a_fault_that_could_hide_entries_refuses_the_list_with_its_line() {
    let good = |name| entry(name, "192.0.2.1", "9000");
    for (rest, cause) in [
        (good("Last"), "cut short before </List>"),
        (format!("<!-- {}</List>", good("Hidden")), "comment not closed"),
        (
            [good("I <3 Bob's"), good("Hidden"), good("Ann's")].join("\n") + "</List>",
            "write < as &lt;",
        ),
    ] {
        let error = refusal("--server-list", format!("<List>\n{}\n{rest}", good("First")));
        assert!(error.contains(", line 3: bad XML: ") && error.contains(cause), "{error}");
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
    for (text, line, cause) in [
        ("\r\n\r\nmax-conections = 5", 3, "unknown setting \"max-conections\""),
        ("\nmax-connections = 0", 2, "0 is not in 1.."),
        ("idle-timeout = 'soon'", 1, "a number of seconds"),
        ("share-data = 'perhaps'", 1, "true or false"),
        ("listen = ['a', 'b']", 1, "expected one value"),
        ("listen = “127.0.0.1:80”", 1, "straight quotes"),
        ("\nshare-data\u{a0}=\u{a0}true", 2, "no-break spaces"),
        ("share-data = true\rallow-insecure = true", 1, "carriage return"),
        ("data = \"C:\\Games\"", 1, "'single quotes'"),
        ("allow-origin = [\n'https://a.example',\n'b.example']", 3, "such as https://"),
        ("[[server]]\nname = 'A'\naddress = '192.0.2.1:65535'", 3, "not a port"),
        ("\n[[server]]\nname = 'A'", 2, "needs address"),
        ("[[server]]\naddress = '192.0.2.1:9000'\nshare-data = true", 3, "above the first"),
        ("share-data = true\nshare-data = false", 2, "duplicate"),
        ("share-data = true\nshare_data = false", 2, "another spelling"),
    ] {
        let error = refusal("--config", text);
        assert!(error.contains(&format!(", line {line}: ")) && error.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn a_bad_entry_costs_only_itself() {
    let good = |name| entry(name, "192.0.2.1", "9000");
    let entries = [
        good("First"),
        good("Fish & chips"),
        good("I <3 chips"),
        good("Fish&nbsp;chips"),
        good("Fish</b>"),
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

#[tokio::test]
async fn the_page_is_told_what_add_ons_may_not_do() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("relay.toml");
    std::fs::write(&path, "forbid-addons = true\nforbid-addon-permission = [\"Fight\", \"give\"]")
        .unwrap();
    let rig = Rig::start(&["--config", path.to_str().unwrap()]).await;
    let listed = rig.at.get("/servers.json", &[]).await.json();
    assert_eq!(listed["forbiddenToAddOns"], serde_json::json!(["fight", "give", "all"]));

    let error = Args::parse(["--forbid-addon-permission", "hunt"]).unwrap_err().to_string();
    assert!(error.contains("hunt") && error.contains("fight, items"), "{error}");
}
