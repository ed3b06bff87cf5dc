//! The way in with an account, and each failure's cause and way on.

use std::net::UdpSocket;

use portalspace_tests::{Browser, Graphics, Product};

fn failure(browser: &Browser) -> String {
    browser.wait("shown('#failure') && shown('#retry')");
    browser.text("#failure-cause")
}

#[test]
fn an_account_makes_a_character_enters_logs_off_and_is_told_of_a_wrong_password() {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::WebGpu));
    browser.visit(&product.url);
    browser.wait("shown('#play')");
    browser.screenshot("login");
    browser.run("P.use(1)");
    assert_eq!(browser.text("#toast"), "Not in world");
    browser.log_in("Ann", "hunter2");
    browser.wait("shown('#no-characters')");
    browser.fill("#new-name", "4nn");
    browser.click("#create");
    browser.wait("$('#characters-error').textContent.includes('letters')");
    browser.fill("#new-name", "ann lee");
    browser.click("#create");
    browser.wait("shown('#character-list button')");
    browser.screenshot("characters");
    browser.click("#character-list button");
    browser.wait_for_world();
    assert_eq!(browser.me().name, "Ann lee");
    browser.click("[data-command=logOff]");
    browser.click("#leave");
    assert!(
        !browser
            .get::<String>("JSON.stringify([localStorage, sessionStorage, document.cookie])")
            .contains("hunter2")
    );

    browser.log_in("Ann", "hunter3");
    assert!(failure(&browser).contains("password"));
    browser.screenshot("wrong-password");
    browser.click("#give-up");
    browser.log_in("Ann", "hunter2");
    browser.wait("shown('#character-list button')");
}

#[test]
fn a_silent_server_is_named_as_the_cause() {
    let (silent, folder) = (UdpSocket::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    portalspace_fixtures::write_pack(folder.path());
    let server = format!("Quiet={}", silent.local_addr().unwrap());
    let product = Product::start(&["--server", &server, "--data", folder.path().to_str().unwrap()]);
    let browser = Browser::open(Graphics::WebGpu);
    browser.visit(&product.url);
    browser.wait("shown('#account') && !shown('#play')");
    assert_eq!(browser.text("#server"), "Quiet");
    browser.log_in("ann", "secret");
    assert!(failure(&browser).contains("server"));
}

#[test]
fn a_relay_that_goes_down_is_named_and_one_click_reconnects_when_it_is_back() {
    let (product, browser) = (Product::start(&[]), Browser::open(Graphics::WebGpu));
    browser.play(&product.url);
    browser.wait("P.stats().pendingJobs === 0");
    let address = product.url.trim_start_matches("http://").to_owned();
    drop(product);
    assert!(failure(&browser).contains("relay has closed"));
    browser.click("#retry");
    browser.wait("$('#failure-cause').textContent.includes('relay does not answer')");

    let _product = Product::start(&["--listen", &address]);
    browser.click("#retry");
    browser.wait_for_world();
}

#[test]
fn a_browser_with_no_gpu_is_told_so() {
    let (product, browser) = (Product::start(&[]), Browser::open(Graphics::None));
    browser.visit(&product.url);
    assert!(failure(&browser).contains("cannot draw"));
    assert!(browser.text("#failure-advice").contains("WebGPU or WebGL2"));
}
