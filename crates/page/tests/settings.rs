//! Stored, imported and scripted settings.

use glam::vec2;
use portalspace_game::{Control, Milestone, Preset};
use portalspace_page::settings::{Origin, Settings};
use portalspace_render::Quality;

/// As the first release stored it, with every field set.
const VERSION_1: &str = r#"{"version":1,"bindings":{"preset":"classic","changed":{"jump":["KeyP","Mouse4"],
    "walk":["ControlLeft"],"wave":[]}},"server":"Home","account":"ann","hintsDismissed":true,
    "dataSets":{"Home":"relay"},"quality":"low","volumes":{"master":0.25,"effects":0.5,"ambient":0},
    "interfaceScale":1.25,"places":{"chat":[0.125,0.5],"quick-bar":[0.5,0.75]}}"#;

fn stored(json: &str) -> (Settings, Vec<String>) {
    let mut settings = Settings::default();
    let refused = settings.merge(json, Origin::Storage).unwrap();
    (settings, refused)
}

#[test]
fn version_1_opens_whole() {
    let (settings, refused) = stored(VERSION_1);
    assert_eq!(refused, [""; 0]);
    let before: serde_json::Value = serde_json::from_str(VERSION_1).unwrap();
    let after: serde_json::Value = serde_json::from_str(&settings.to_json()).unwrap();
    for name in ["version", "server", "account", "hintsDismissed", "dataSets", "quality", "places"]
    {
        assert_eq!(after[name], before[name], "{name}");
    }
    assert_eq!(after["bindings"]["changed"], before["bindings"]["changed"]);
    assert_eq!(settings.bindings.preset(), Preset::Classic);
    let volumes = settings.volumes;
    assert_eq!([volumes.master, volumes.effects, volumes.ambient], [0.25, 0.5, 0.0]);
    assert_eq!(settings.interface_scale, 1.25);
}

#[test]
fn an_export_holds_no_login_and_imports_whole() {
    let (mut theirs, _) = stored(VERSION_1);
    theirs.bindings.switch_to(Preset::Modern);
    theirs.sizes.insert("chat".into(), vec2(30.0, 20.0));
    theirs.first_steps.insert(Milestone::Talk);
    assert_eq!(stored(&theirs.to_json()), (theirs.clone(), Vec::new()));
    assert!(!theirs.export().contains("ann") && !theirs.export().contains("Home"));

    let mut mine = Settings::default();
    (mine.server, mine.account, mine.data_sets) =
        ("Home".into(), "bob".into(), theirs.data_sets.clone());
    assert_eq!(mine.merge(&theirs.export(), Origin::File), Ok(Vec::new()));
    theirs.account = "bob".into();
    assert_eq!(mine, theirs);
}

#[test]
fn a_bad_value_costs_itself_alone_and_is_named() {
    let (whole, _) = stored(VERSION_1);
    let (settings, refused) = stored(&VERSION_1.replace(r#""low""#, r#""ultra""#));
    assert_eq!(refused, [r#"quality takes low, medium, high or null, not "ultra"."#]);
    assert_eq!(settings.quality, None);
    assert_eq!(settings.bindings, whole.bindings);
    assert_eq!((settings.volumes, &settings.places), (whole.volumes, &whole.places));

    let spoiled = VERSION_1.replace("0.25,", r#""loud","#).replace("[0.125,0.5]", "7");
    let (settings, refused) = stored(&spoiled.replace("KeyP", "P"));
    let named: Vec<_> = refused.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(named, ["bindings.changed.jump", "places.chat", "volumes.master"]);
    assert_eq!(settings.bindings.keys(Control::Jump), ["Mouse4"]);
    assert_eq!((settings.volumes.master, settings.volumes.effects), (0.7, 0.5));
    assert_eq!(settings.places.keys().collect::<Vec<_>>(), ["quick-bar"]);
}

#[test]
fn an_import_changes_only_what_it_holds_and_says_what_it_refused() {
    let (before, _) = stored(VERSION_1);
    let mut settings = before.clone();
    let file = r#"{"version":1,"quality":"high","volume":{"master":1},"interfaceScale":40}"#;
    assert_eq!(settings.merge(file, Origin::File).unwrap(), ["There is no option named volume."]);
    assert_eq!((settings.quality, settings.interface_scale), (Some(Quality::High), 1.5));
    (settings.quality, settings.interface_scale) = (before.quality, before.interface_scale);
    assert_eq!(settings, before);
}

#[test]
fn a_key_that_does_not_exist_or_has_a_job_leaves_its_control_alive() {
    let mut settings = Settings::default();
    let keys = r#"{"bindings":{"changed":{"jump":["T"],"use":["KeyY"],"wave":["KeyY"],"fly":[]}}}"#;
    let refused = settings.merge(keys, Origin::Script).unwrap();
    assert_eq!(refused.len(), 3, "{refused:?}");
    assert!(refused[1].contains(r#"such as "KeyT""#) && refused[1].ends_with(r#"not "T"."#));
    let first =
        [Control::Jump, Control::Use, Control::Wave].map(|it| settings.bindings.keys(it)[0]);
    assert_eq!(first, ["Space", "KeyY", "KeyJ"]);
}

#[test]
fn a_file_of_something_else_changes_nothing_and_is_refused_in_words() {
    let (before, _) = stored(VERSION_1);
    let mut settings = before.clone();
    for (file, cause) in [
        ("", "not JSON"),
        ("{\n\"version\":1,,}", "line 2"),
        ("[]", "does not hold"),
        (r#"{"quality":"high"}"#, "does not hold"),
        (r#"{"version":1,"name":"a package"}"#, "does not hold"),
        (r#"{"version":2,"quality":"high"}"#, "later release"),
        (&"[".repeat(100_000), "not JSON"),
    ] {
        let error = settings.merge(file, Origin::File).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(settings, before);
}

#[test]
fn a_gamepads_buttons_are_stored_and_a_name_that_is_no_button_is_refused() {
    let (settings, refused) = stored(r#"{"gamepad":{"jump":["RT+B"],"use":["KeyA"],"cancel":[]}}"#);
    assert!(matches!(&refused[..], [only] if only.starts_with("gamepad.use takes a button")));
    let buttons = [Control::Jump, Control::Spell5, Control::Use, Control::Cancel];
    assert_eq!(
        buttons.map(|it| settings.gamepad.button(it)),
        [Some("RT+B"), None, Some("A"), None]
    );
    assert_eq!(stored(&settings.to_json()), (settings, Vec::new()));
}
