//! `window.portalspace`, as scripts in the page use it.

use portalspace_tests::Key;

use crate::on_reference_pack;

#[test]
fn an_action_is_awaited_and_says_why_it_failed() {
    let (_product, browser) = on_reference_pack();
    browser.wait("thing('Apple')");
    let (apple, door) = (browser.thing("Apple").guid, browser.thing("Door").guid);
    browser.run("window.changes = []; P.on('items', (it) => changes.push(it))");
    let pick_up = |guid| format!("P.act({{ do: ['pickUp', {guid}] }})");
    let is_carried = format!("P.inventory().some((it) => it.guid === {apple})");
    assert!(browser.get::<bool>(&format!("{}.then(() => {is_carried})", pick_up(apple))));
    browser.wait(&format!("changes.some((it) => it.added.includes({apple}))"));
    let failure: [String; 2] =
        browser.get(&format!("{}.catch((it) => [it.reason, it.message])", pick_up(door)));
    assert_eq!(failure, ["refused", "Door cannot be picked up"]);
    assert_eq!(
        browser.get::<String>(&format!("P.appraise({apple}).then((it) => it.strings[1])")),
        "Apple"
    );
}

#[test]
fn the_declared_calls_are_those_that_exist() {
    let (_product, browser) = on_reference_pack();
    let declarations = include_str!("../../www/portalspace.d.ts");
    let api = declarations.split("interface Api {").nth(1).unwrap().split("\n  }").next().unwrap();
    let members = api.lines().map(str::trim).filter(|line| line.ends_with(';'));
    let names = members
        .map(|line| line.trim_start_matches("readonly ").split(['(', '<', ':']).next().unwrap());
    let mut declared: Vec<_> = names.collect();
    declared.sort_unstable();
    let own = "Object.getOwnPropertyNames(Object.getPrototypeOf(P))";
    let calls = format!("{own}.filter((name) => !/^(constructor|__)/.test(name)).sort()");
    assert_eq!(browser.get::<Vec<String>>(&calls), declared);
}

#[test]
fn no_call_from_any_listener_with_any_argument_stops_the_client() {
    let (_product, browser) = on_reference_pack();
    browser.run(
        "window.errors = new Set();
        const leaves = /^(constructor|__|logOff|recall)/;
        const calls = Object.getOwnPropertyNames(Object.getPrototypeOf(P)).filter((it) => !leaves.test(it));
        const odd = [undefined, null, NaN, -1, 1e300, 'x', {}, [], () => {}];
        let depth = 0;
        const callAll = (values) => {
            if (depth++ === 0) for (const name of calls) for (const value of values) {
                try { P[name](value, value)?.catch?.(() => {}); } catch (error) { errors.add(error.name + ': ' + error.message); }
            }
            depth--;
        };
        callAll(odd);
        for (const event of ['focusin', 'focusout', 'keydown']) document.addEventListener(event, () => callAll([0]));
        P.on('sent', () => P.state());
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (data) { callAll([0]); send.call(this, data); };",
    );
    browser.tap(Key::Enter);
    browser.type_text("still here");
    browser.tap(Key::Enter);
    browser.wait_to_read("#chat-log", "You say, \"still here\"");
    let errors: Vec<String> = browser.get("[...errors]");
    assert!(errors.iter().any(|it| it.contains("in the middle of a step")), "{errors:?}");
    assert!(!errors.iter().any(|it| it.starts_with("RuntimeError")), "{errors:?}");
    assert!(!browser.get::<bool>("shown('#crash')"));
}
