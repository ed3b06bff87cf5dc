//! The shipped nginx configuration and settings, in front of two relays.

use std::fs;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::process::Command;

use tokio::net::{TcpSocket, TcpStream};

use crate::process::{Process, Program};
use crate::support::{Backend, P, Player, certify, encrypt, request, until};

const SITE: &str = include_str!("../../../deploy/nginx.conf");
const SETTINGS: &str = include_str!("../../../deploy/relay.toml");
const HOST: &str = "play.example.org:8443";
const PLAYER: &str = "127.0.0.9";

/// Fails if the shipped file no longer holds something that has to be moved onto loopback.
fn replace(text: &str, replacements: &[(&str, String)]) -> String {
    replacements.iter().fold(text.into(), |text: String, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    })
}

async fn start_nginx(folder: &Path, relays: [SocketAddr; 2]) -> (Process, SocketAddr) {
    // Nothing else here uses this address, so a port that was free stays free.
    let reserved = [(); 2].map(|()| TcpListener::bind("127.0.44.3:0").unwrap());
    let [http, https] = reserved.map(|listener| listener.local_addr().unwrap());
    let site = replace(
        SITE,
        &[
            ("listen [::]:80;", String::new()),
            ("listen [::]:443 ssl;", String::new()),
            ("listen 80;", format!("listen {http};")),
            ("listen 443 ssl;", format!("listen {https} ssl;")),
            ("127.0.0.1:8081", relays[0].to_string()),
            ("127.0.0.1:8082", relays[1].to_string()),
            ("/etc/letsencrypt/live/play.example.org", folder.display().to_string()),
        ],
    );
    let kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let temp_paths = kinds.map(|kind| format!("{kind}_temp_path {kind};")).concat();
    let main = format!(
        "daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {{}}
         http {{ access_log off; {temp_paths}\n{site}\n}}"
    );
    fs::write(folder.join("nginx.conf"), main).unwrap();
    let spawn = |program| {
        Command::new(program)
            .arg("-p")
            .arg(folder)
            .args(["-e", "stderr", "-c", "nginx.conf"])
            .spawn()
    };
    let child = spawn("nginx").or_else(|_| spawn("/usr/sbin/nginx"));
    let mut nginx = Process(child.expect("this test needs nginx: install the package `nginx`"));
    until(async || {
        assert_eq!(nginx.0.try_wait().unwrap(), None, "nginx stopped");
        TcpStream::connect(https).await.is_ok()
    })
    .await;
    (nginx, https)
}

#[tokio::test]
async fn stopping_one_of_two_relays_loses_only_its_own_players() {
    let (folder, backend) = (tempfile::tempdir().unwrap(), Backend::new().await);
    let settings = folder.path().join("relay.toml");
    fs::write(&settings, replace(SETTINGS, &[("127.0.0.1:9000", backend.address().to_string())]))
        .unwrap();
    let [mut stopped, kept] =
        [(); 2].map(|()| Program::start(&["--config", settings.to_str().unwrap()]));
    let client = certify(folder.path());
    let (_nginx, address) = start_nginx(folder.path(), [stopped.at.0, kept.at.0]).await;
    let connect = async || {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(format!("{PLAYER}:0").parse().unwrap()).unwrap();
        encrypt(&client, socket.connect(address).await.unwrap()).await.unwrap()
    };
    let join = async || {
        let headers = [("origin", &*format!("https://{HOST}")), ("x-forwarded-for", "192.0.2.1")];
        Player::upgrade(connect().await, &format!("wss://{HOST}/ws/My%20World"), &headers)
            .await
            .unwrap()
    };

    let (mut lost, mut spared) = (Vec::new(), Vec::new());
    for _ in 0..6 {
        let mut player = join().await;
        player.set_will(&[(P + 1, b"will")]).await;
        let source = player.greet(&backend).await;
        let is_on_stopped = stopped.log().contains(&format!("\"{source}\""));
        if is_on_stopped { &mut lost } else { &mut spared }.push(player);
    }
    assert_eq!((lost.len(), spared.len()), (3, 3));
    assert_eq!(kept.log().matches(&format!("\"player\":\"{PLAYER}\"")).count(), 3);

    stopped.signal("TERM");
    for player in lost {
        assert_eq!(player.farewell().await, "1001 The relay is shutting down.");
        assert_eq!(backend.receive(1).await.0, b"will");
    }
    stopped.assert_exits_cleanly().await;
    spared.extend([join().await, join().await]);
    for player in &mut spared {
        player.greet(&backend).await;
    }
    assert_eq!(kept.at.metric("wills_total").await, 0);

    for (path, host, status) in
        [("/servers.json", HOST, 200), ("/metrics", HOST, 403), ("/metrics", "localhost", 403)]
    {
        assert_eq!(request(connect().await, "GET", path, &[("host", host)]).await.status, status);
    }
}
