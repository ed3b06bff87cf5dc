//! A hidden tab, and a GPU that is taken away.

use portalspace_tests::{Browser, Graphics, Product};

#[test]
fn a_hidden_tab_walks_on_to_its_target_and_uses_it() {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::Unpainted));
    browser.play(&product.url);
    let (tab, name) = (browser.tab(), browser.me().name);
    browser.run(
        "document.addEventListener('visibilitychange', () => {
            P.use(thing('Greeter').guid);
            const frames = P.stats().frames;
            P.on('status', ({ text }) => { if (text.startsWith('Using')) window.onArrival ??= [document.hidden, P.stats().frames - frames]; });
        }, { once: true });",
    );
    browser.new_tab();
    browser.play(&product.url);
    browser.wait(&format!("thing({name:?})?.position[0] > 91"));

    browser.switch_to(&tab);
    browser.wait("window.onArrival");
    assert_eq!(
        browser.get::<(bool, u32)>("onArrival"),
        (true, 0),
        "it was hidden, and drew no frame"
    );
    assert_eq!((browser.sent("Use"), browser.sent("MoveToState")), (1, 0));
}

#[test]
fn a_lost_webgpu_device_is_replaced() {
    lose_the_gpu(
        Graphics::WebGpu,
        "const usual = GPUDevice.prototype.createCommandEncoder;
        GPUDevice.prototype.createCommandEncoder = function (...all) {
            GPUDevice.prototype.createCommandEncoder = usual;
            this.lost.then(() => { window.gone = true; });
            setTimeout(() => this.destroy());
            return usual.apply(this, all);
        };",
    );
}

#[test]
fn a_lost_webgl2_context_is_restored() {
    lose_the_gpu(
        Graphics::WebGl2,
        "const control = $('#view').getContext('webgl2').getExtension('WEBGL_lose_context');
        $('#view').addEventListener('webglcontextlost', () => setTimeout(() => control.restoreContext(), 300));
        $('#view').addEventListener('webglcontextrestored', () => { window.gone = true; });
        control.loseContext();",
    );
}

fn lose_the_gpu(graphics: Graphics, how: &str) {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(graphics));
    browser.play(&product.url);
    browser.run("P.setTimeOfDay(0.5)");
    let look = |name| {
        browser.wait_for_frames();
        browser.wait("P.stats().triangles > 0 && P.stats().pendingJobs === 0");
        browser.wait_for_frames();
        browser.screenshot(name)
    };
    let before = look("gpu-before");
    browser.run(how);
    browser.wait("window.gone");
    let after = look("gpu-after");
    assert!(before.changed(&after, before.at(0.5, 0.3), 100) < 0.05);
    assert_eq!(browser.get::<String>("P.state().phase"), "world");
}
