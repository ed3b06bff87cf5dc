//! What the windows cost the page's thread at ten times a veteran's belongings. `docs/performance.md`
//! explains each figure. The last line is one JSON object.

use std::{fs, path::Path};

use portalspace_base::Position;
use portalspace_tests::{
    Browser, Product,
    bench::{Figures, Frame, Server, Take, medians, play},
};
use portalspace_worldgen::Scale;
use serde_json::json;

const CHAT_LINES: usize = 10_000;
/// Enough for a window to open, measure itself and paint its icons.
const FRAMES_AFTER: usize = 30;
const IDLE_FRAMES: usize = 240;
/// Has `window.act` run once, inside the timed part of the next frame.
const ACTOR: &str = "const stamp = console.timeStamp;
    console.timeStamp = (name) => {
        stamp.call(console, name);
        const act = name === 'between' && window.act;
        if (act) { window.act = null; act(); }
    }";

fn main() {
    let (folder, world) =
        (tempfile::tempdir().unwrap(), portalspace_worldgen::generate_at(Scale::TENFOLD));
    for (name, bytes) in world.files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    fs::write(folder.path().join("world.toml"), world.world_file).unwrap();
    println!("{}", json!(medians(|_| visit(folder.path()))));
}

fn visit(folder: &Path) -> Figures {
    let server = Server::start(folder, Position::default());
    let named = format!("Veteran={}", server.address);
    let relay = Product::start(&["--server", &named, "--data", folder.to_str().unwrap()]);
    let browser = Browser::open_traced();
    let rig = json!({ "source": include_str!("rig.js") });
    browser.devtools("Page.addScriptToEvaluateOnNewDocument", rig);
    browser.resize(1600, 900);
    browser.visit(&relay.url);
    browser.click("#play-veteran");
    browser.wait_for_world();
    browser.run(ACTOR);
    let Scale { items, spells, goods } = Scale::TENFOLD;
    browser.wait(&format!("P.inventory().length >= {items} && P.spells().length === {spells}"));
    browser.run(&format!("for (let line = 0; line < {CHAT_LINES}; line++) P.say('/loc')"));
    browser.wait("P.stats().pendingJobs === 0");

    let mut visit = Visit { browser, figures: Figures::new(), closed_ms: 0.0 };
    play(&visit.browser, IDLE_FRAMES);
    visit.closed_ms = Take::of(&visit.browser, IDLE_FRAMES).mean_ms(Frame::whole);
    visit.figures.insert("veteran_frame_cpu_ms".into(), visit.closed_ms);

    visit.window("pack", "P.tap('inventory')", "#pack-search", "helm");
    visit.act("pack_list_open", "$('#pack-list').click()");
    visit.browser.run("rig.playOn()");
    visit.browser.wait("!$('#pack-count').textContent.includes('examining')");
    visit.typing("pack_appraised", "#pack-search", "fletch");
    visit.idle("pack_list");
    visit.browser.run("$('#pack-list').click(); P.close('inventory')");
    play(&visit.browser, FRAMES_AFTER);
    visit.act("pack_again_open", "P.tap('inventory')");
    visit.browser.run("P.close('inventory')");
    visit.window("spellbook", "P.tap('spellbook')", "#spell-search", "fen f");
    visit.browser.run("P.close('spellbook')");
    visit.window("chat", "$('#chat-find').click()", "#chat-search", "at zq");

    // The shop opens when the server's list comes, so that is timed too.
    visit.browser.run("P.use(thing('Quartermaster Hale').guid)");
    let approach = Take::of(&visit.browser, IDLE_FRAMES * 2);
    visit.browser.wait(&format!("P.shop()?.goods.length > {goods}"));
    visit.figures.insert("veteran_shop_open_ms".into(), approach.percentile_ms(1.0));
    visit.idle("shop");
    visit.typing("shop", "#goods-search", "sword");

    let mut figures = visit.figures;
    for kind in ["open", "letter", "idle"] {
        let all = figures.iter().filter(|(key, _)| key.ends_with(&format!("_{kind}_ms")));
        let worst = all.map(|(_, &ms)| ms).fold(f64::MIN, f64::max);
        figures.insert(format!("veteran_{kind}_ms"), worst);
    }
    figures
}

struct Visit {
    browser: Browser,
    figures: Figures,
    /// What a frame costs with no window open.
    closed_ms: f64,
}

impl Visit {
    fn window(&mut self, name: &str, opening: &str, field: &str, text: &str) {
        self.act(&format!("{name}_open"), opening);
        self.idle(name);
        self.typing(name, field, text);
    }

    /// Each letter, and then emptying the field, which lists everything again.
    fn typing(&mut self, name: &str, field: &str, text: &str) {
        self.browser.run(&format!("$({field:?}).focus()"));
        let letters =
            text.chars().map(|it| format!("document.execCommand('insertText', false, '{it}')"));
        let empty = format!("$({field:?}).select(); document.execCommand('delete')");
        for statements in letters.chain([empty]) {
            self.act(&format!("{name}_letter"), &statements);
        }
    }

    /// Notes the dearest of the frames that follow, world and all, if it is the dearest so far.
    fn act(&mut self, name: &str, statements: &str) {
        self.browser.run(&format!("window.act = () => {{ {statements} }}"));
        let dearest = Take::of(&self.browser, FRAMES_AFTER).percentile_ms(1.0);
        assert!(self.browser.get::<bool>("window.act === null"), "{name} was not done");
        let figure = self.figures.entry(format!("veteran_{name}_ms")).or_default();
        *figure = figure.max(dearest);
    }

    fn idle(&mut self, name: &str) {
        play(&self.browser, FRAMES_AFTER);
        let open = Take::of(&self.browser, IDLE_FRAMES).mean_ms(Frame::whole);
        self.figures.insert(format!("veteran_{name}_idle_ms"), open - self.closed_ms);
    }
}
