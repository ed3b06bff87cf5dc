//! A port in use, and a second start.

use portalspace_fixtures::web::WebServer;

use crate::{Launcher, command};

fn port_flag(url: &str) -> String {
    format!("--port={}", url.rsplit(':').next().unwrap())
}

#[test]
fn a_port_in_use_is_passed_over_and_a_second_start_leads_to_the_first() {
    let (home, other) = (tempfile::tempdir().unwrap(), WebServer::answering(200, "Something else"));
    let first = Launcher::spawn(command(home.path()).arg(port_flag(&other.url)));
    assert!(first.url != other.url && first.servers().is_empty());

    let second = command(home.path()).arg(port_flag(&first.url)).output().unwrap();
    let said = String::from_utf8(second.stdout).unwrap();
    assert_eq!(said.trim(), format!("Portalspace is already running at {}", first.url));
    assert!(second.status.success());

    // The one that is running would not do for this start.
    let flags = [&port_flag(&first.url), "--server=127.0.0.1:9000"];
    assert_ne!(Launcher::spawn(command(home.path()).args(flags)).url, first.url);
}

#[test]
fn a_new_release_does_not_open_an_old_ones_page() {
    let old = WebServer::answering(200, r#"{"launcher":true,"id":"old"}"#);
    let home = tempfile::tempdir().unwrap();
    let output = command(home.path()).arg(port_flag(&old.url)).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        said.contains(&format!("another version of Portalspace is running at {}", old.url)),
        "{said}"
    );
    assert_eq!(output.status.code(), Some(1));
}
