//! The camp: a pack of six that sticks to the player and faces them, a kill, and its loot.

use portalspace_tests::{Browser, Graphics, Pixel, Product, Thing};

use crate::LEFT;

const MONSTERS: &str = "P.objects().filter((it) => it.kind === 'monster' && it.health !== 0 && it.cell >>> 16 === me().cell >>> 16)";
const CARRIED: &str = "P.inventory().filter((it) => it.place === 'pack').reduce((sum, it) => sum + Math.max(it.count, 1), 0)";

#[test]
fn a_pack_keeps_facing_a_strafing_player_who_kills_one_and_loots_it() {
    let (product, browser) = (Product::with_hardy_players(), Browser::open(Graphics::Unpainted));
    browser.play(&product.url);
    browser.click("#hints-close");
    browser.travel(&[[84.0, 56.0], [97.0, 48.0], [144.0, 48.0], [160.0, 64.0], [164.0, 68.0]]);
    browser.type_text("---");
    browser.drag(Pixel { x: 500, y: 200 }, Pixel { x: 500, y: 330 }, LEFT);

    let gathered = format!(
        "{MONSTERS}.filter((it) => Math.hypot(it.position[0] - me().position[0], it.position[1] - me().position[1]) < 4.5).length === 6"
    );
    let mut places = Vec::new();
    for key in ['a', 'd', 'a'] {
        browser.wait(&gathered);
        browser.wait(&format!("{MONSTERS}.every((it) => {{
            const bearing = Math.atan2(me().position[0] - it.position[0], me().position[1] - it.position[1]) * 180 / Math.PI;
            return Math.abs((bearing - it.heading + 900) % 360 - 180) < 25;
        }})"));
        let (me, pack) = (browser.me(), browser.get::<Vec<Thing>>(MONSTERS));
        assert!(
            pack.iter().all(|monster| monster.distance_to(&me) > 0.6),
            "none stands inside the player"
        );
        places.push(pack);
        browser.key_down(key);
        browser.run("window.from = me().position");
        browser.wait("Math.hypot(me().position[0] - from[0], me().position[1] - from[1]) > 1.5");
        browser.key_up(key);
    }
    assert!(
        places[0].iter().zip(&places[2]).any(|(before, after)| before.distance_to(after) > 0.3),
        "they have moved"
    );

    browser.tap('q');
    browser.wait("shown('#target-health')");
    browser.tap('2');
    browser.wait("shown('#combat')");
    browser.screenshot("fight");
    browser.wait_to_hear("received", "KillerNotification");
    assert_eq!(browser.sent("TargetedMeleeAttack"), 1, "the server repeats the attack");

    let corpse = "P.objects().find((it) => it.kind === 'corpse')";
    browser.wait(corpse);
    browser.run(&format!("P.select({corpse}.guid)"));
    browser.tap('r');
    browser.wait("shown('#container [data-item]')");
    browser.screenshot("loot");
    let item: u32 = browser.get("Number($('#container [data-item]').dataset.item)");
    let carried: u32 = browser.get(CARRIED);
    browser.click_element("#container [data-item]", LEFT, 2);
    browser.wait(&format!("{CARRIED} > {carried}"));
    // Coins join the stack that is already carried, and so lose their guid.
    browser
        .wait(&format!("P.inventory().every((it) => it.guid !== {item} || it.place === 'pack')"));
}
