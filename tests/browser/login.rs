//! The way in with an account, and each failure's cause and way on.

use std::net::UdpSocket;

use portalspace_tests::{Browser, Graphics, Key, Product};

fn at_the_login() -> (Product, Browser) {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::Unpainted));
    browser.visit(&product.url);
    browser.wait_for("#play");
    (product, browser)
}

fn failure(browser: &Browser) -> String {
    browser.wait("shown('#failure') && shown('#retry')");
    browser.text("#failure-cause")
}

#[test]
fn an_account_makes_a_character_and_enters() {
    let (_product, browser) = at_the_login();
    assert!(browser.text("#server-description").contains("small world"));
    browser.run("P.use(1)");
    browser.wait_to_read("#toast", "Not in world");
    browser.log_in("Ann", "hunter2");
    browser.wait_for("#no-characters");
    browser.submit("#new-name", "4nn");
    browser.wait_to_read("#characters-error", "letters");
    browser.fill("#new-name", "ann lee");
    browser.click("#create");
    browser.click(".character");
    browser.wait_for_world();
    assert_eq!(browser.me().name, "Ann lee");
}

#[test]
fn a_wrong_password_is_named_and_asked_for_again() {
    let (_product, browser) = at_the_login();
    browser.log_in("Ann", "hunter2");
    browser.click("#leave");
    browser.log_in("Ann", "hunter3");
    browser.wait_to_read("#login-error", "not the password");
    browser.wait_for_focus("#password");
    browser.type_text("hunter2");
    browser.tap(Key::Enter);
    browser.wait_for("#characters");
}

#[test]
fn an_account_that_the_server_could_not_name_is_refused() {
    let (_product, browser) = at_the_login();
    browser.log_in("Жора", "secret");
    browser.wait_to_read("#login-error", "cannot store “Ж”");
    browser.wait_for_focus("#account");
}

#[test]
fn a_full_account_deletes_its_first_character_in_sight_and_says_that_it_still_counts() {
    let (_product, browser) = at_the_login();
    browser.log_in("Ann", "secret");
    for (count, letter) in (1..).zip('a'..='k') {
        browser.submit("#new-name", &format!("Ann{letter}"));
        browser.wait_to_read("#character-count", &format!("{count} of 11"));
    }
    browser.click(".delete");
    assert!(browser.is_uncovered("#question-yes"));
    browser.agree("Delete Anna?");
    browser.wait_for(".restore");
    browser.click("#design");
    browser.wait_to_read("#characters-error", "A deleted one counts");
    browser.click(".restore");
    browser.wait("!$('.restore')");
}

#[test]
fn the_wait_for_a_silent_server_can_be_cancelled_or_ends_with_its_name() {
    let (silent, folder) = (UdpSocket::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    portalspace_fixtures::write_pack(folder.path());
    let server = format!("Quiet={}", silent.local_addr().unwrap());
    let product = Product::start(&["--server", &server, "--data", folder.path().to_str().unwrap()]);
    let browser = Browser::open(Graphics::Unpainted);
    browser.visit(&product.url);
    browser.wait("shown('#account') && !shown('#play')");
    assert_eq!(browser.text("#server"), "Quiet");
    browser.log_in("ann", "secret");
    browser.click("#loading-cancel");
    browser.log_in("ann", "secret");
    assert!(failure(&browser).contains("server"));
}

#[test]
fn the_wait_for_a_relay_that_is_down_can_be_cancelled_and_taken_up_again() {
    let (product, browser) = crate::playing(Product::start(&[]));
    browser.wait("P.stats().pendingJobs === 0");
    let address = product.url.trim_start_matches("http://").to_owned();
    drop(product);
    browser.wait_to_hear("chat", "relay has closed");
    browser.wait_to_read("#loading-cause", "relay does not answer");
    browser.click("#loading-cancel");
    failure(&browser);
    browser.wait("$('#failure img').naturalWidth > 0");

    let _product = Product::start(&["--listen", &address]);
    browser.click("#retry");
    browser.wait_for_world();
}

#[test]
fn a_browser_with_no_gpu_is_told_so() {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::None));
    browser.visit(&product.url);
    assert!(failure(&browser).contains("cannot draw"));
    assert!(browser.text("#failure-advice").contains("WebGPU or WebGL2"));
}
